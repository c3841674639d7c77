import { checkScenarios, findInModel, reach, simulate } from "../../src/index.ts";
import { soundReading } from "./models.ts";

/**
 * A machine from lines such as `idle > busy: go [ready] / job`. The first state is initial. After the slash stand the
 * items that the transition sends on the port `out`, with `?` after one that is only `maybe` sent.
 */
export function machine(...lines) {
  const moves = lines.map((line) => /^(\S+) > (\S+):\s*([^\s[/]*)\s*(?:\[(.+)\])?\s*(?:\/ (.+))?$/.exec(line));
  const names = [...new Set(moves.flatMap(([, from, to]) => [from, to]))];
  const emission = (text) => ({ port: "out", item_kind: text.replace("?", ""), maybe: text.endsWith("?") });
  return {
    states: names.map((name, index) => ({ name, initial: index === 0 })),
    transitions: moves.map(([, from, to, event, guard, sent]) => ({
      from,
      to,
      event,
      guard,
      effect: sent && `send ${sent}`,
    })),
    actions: [...new Set(moves.flatMap((move) => move[5] ?? []))].map((sent) => ({
      name: `send ${sent}`,
      emits: sent.split(" ").map(emission),
    })),
  };
}

/** Steps from texts such as `pump.start`. */
export function stepsOf(...texts) {
  return texts.map((text) => ({ part: text.split(".").slice(0, -1).join("."), event: text.split(".").at(-1) }));
}

/** A model that is ready for questions. Throws if it has errors. */
export function open(model) {
  const { value } = soundReading(model, { name: "M" });
  return {
    model: value,
    simulate: (run, options?) => simulate(value, Array.isArray(run) ? { steps: run } : run, options),
    reach: (condition, options?) => reach(value, { condition }, options),
    scenarios: (options?) => checkScenarios(value, options),
    findings: (code?, limits?) =>
      findInModel(value, limits).filter((finding) => finding.code === (code ?? finding.code)),
  };
}
