import { openModel, partNamed } from "../../src/system/opened-model.ts";
import { Explorer } from "../../src/system/search/explorer.ts";
import { hasMachine } from "../../src/system/system-part.ts";
import { soundReading } from "./models.ts";

function open(model, configurations) {
  const opened = openModel(soundReading(model, { name: "M" }).value, { configurations });
  return { system: opened.system(partNamed(opened, undefined)), limits: opened.limits };
}

/**
 * Every configuration that a run of the model can reach, as sorted texts. They show only the states and the variables
 * that `original` has. Nothing if there are too many.
 */
export function configurationsOf(model, original = model, most = 50_000) {
  const { system, limits } = open(model, most);
  const known = new Set(
    open(original, most).system.parts.flatMap(({ path, machine, variables }) => [
      ...machine.states.flatMap(({ name, definition }) => (definition.is_machine ? [] : `${path}=${name}`)),
      ...[...variables.keys()].map((name) => `${path}.${name}`),
    ]),
  );
  const explorer = new Explorer(system, limits);
  const variables = system.parts.flatMap((part) =>
    [...part.variables.values()].filter(({ name }) => known.has(`${part.path}.${name}`)),
  );
  const space = explorer.spaceOf(explorer.influence.coneOf([...system.parts.filter(hasMachine), ...variables]));
  const { packing, runner } = space.stepper;
  const { slots } = runner;
  const found = new Set();
  space.search.find((here) => {
    packing.load(here);
    const states = slots.members.flatMap((member) =>
      slots.configurationOf(member).active.map(({ node }) => `${member.part.path}=${node?.name}`),
    );
    const values = variables.flatMap((holder) => {
      const slot = slots.slotOf(holder);
      const value = slot
        ? slots.valueIn(slot)
        : (holder.part.values?.find(([name]) => name === holder.name)?.[1] ?? holder.variable.initial);
      const isHeld = !holder.variable.external && holder.variable.computed === undefined;
      return isHeld
        ? `${holder.part.path}.${holder.name}:${typeof value === "object" ? "none" : (value ?? "none")}`
        : [];
    });
    found.add([...states.filter((state) => known.has(state)), ...values].sort().join(" "));
    return false;
  });
  return space.search.count < most ? [...found].sort() : undefined;
}
