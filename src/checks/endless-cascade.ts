import { quote } from "../model/diagnostic.ts";
import { stateId } from "../model/local-ids.ts";
import { type Played, whyEnded } from "../system/running/played.ts";
import type { Space } from "../system/search/space.ts";
import { inWords, quotePart, type SystemPart } from "../system/system-part.ts";
import { type SystemFinding, unlessReal } from "./system-finding.ts";

type Circle = Pick<SystemFinding, "part" | "name" | "halfId"> & { words: string };

export function endlessCascade(space: Space): SystemFinding[] {
  const { endless } = space.observations;
  if (!endless) return [];
  const run = space.runOf(endless.witness);
  const played = run.played.at(-1) as Played;
  const { words, ...about } = circleOfStates(played) ?? circleOfItems(played, space);
  const message = `A step does not end, since ${whyEnded(played)}${words && `: ${words}`}.`;
  const finding: SystemFinding = {
    code: "endless-cascade",
    severity: "error",
    view: "state",
    ...about,
    message,
    steps: run.steps,
  };
  return [unlessReal(finding, endless.witness.isReal, space, run)];
}

function circleOfStates({ incidents, happened }: Played): Circle | undefined {
  const circle = incidents.at(-1);
  if (circle?.kind !== "circle") return undefined;
  const { part, states } = circle;
  const event = happened.at(-1)?.event;
  const node = states.find((state) => state.node)?.node;
  const words = `${quotePart(part)} ${event ? `takes ${quote(event)}, and then ` : ""}goes round ${inWords(states.map(({ name }) => quote(name)))}`;
  return { part, name: event || (states[0]?.name ?? ""), halfId: node && stateId(node), words };
}

function circleOfItems({ happened }: Played, { cone }: Space): Circle {
  const fired = happened.filter(({ outcome }) => outcome === "fired");
  // The step was cut off when a delivery came round again, so the circle is at its end.
  const circle = fired.slice(Math.floor(fired.length / 2));
  const named = [...new Map(circle.map((each) => [`${each.part?.order} ${each.event}`, each])).values()];
  const [first] = named.sort((a, b) => (a.part?.order ?? 0) - (b.part?.order ?? 0));
  const list = inWords(named.map(({ part, event }) => `${quotePart(part as SystemPart)} takes ${quote(event)}`));
  return {
    part: first?.part ?? (cone.machines[0] as SystemPart),
    name: first?.event ?? "",
    words: `${list}, and so on`,
  };
}
