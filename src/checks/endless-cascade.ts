import { quote } from "../model/diagnostic.ts";
import { ENDINGS } from "../system/running/play.ts";
import type { Space } from "../system/search/space.ts";
import { inWords, quotePart, type SystemPart } from "../system/system-part.ts";
import type { SystemFinding } from "./system-finding.ts";

export function endlessCascade(space: Space): SystemFinding | undefined {
  const { endless } = space.observations;
  if (!endless) return undefined;
  const { ending, witness } = endless;
  if (witness.from !== undefined) space.load(witness.from);
  const happened = space.stepper.replay(witness.steps).filter(({ outcome }) => outcome === "fired");
  // The step was cut off when a delivery came round again, so the circle is at its end.
  const circle = ending === "endless" ? happened.slice(Math.floor(happened.length / 2)) : happened.slice(-1);
  const named = [...new Map(circle.map((each) => [`${each.part?.order} ${each.event}`, each])).values()];
  const [first] = named.sort((a, b) => (a.part?.order ?? 0) - (b.part?.order ?? 0));
  const list = inWords(named.map(({ part, event }) => `${quotePart(part as SystemPart)} takes ${quote(event)}`));
  const assumes = witness.steps[0]?.guards ? " That is, for as long as the step's guards keep their values." : "";
  const cause = ending === "endless" ? `${list}, and so on` : list;
  return {
    code: "endless-cascade",
    severity: "error",
    part: first?.part ?? (space.parts[0] as SystemPart),
    name: first?.event ?? "",
    view: "state",
    message: `A step does not end, since ${ENDINGS[ending]}${cause && `: ${cause}`}.${assumes}`,
    steps: space.runOf(witness),
  };
}
