import { quote } from "../model/diagnostic.ts";
import { stateId } from "../model/local-ids.ts";
import type { Space } from "../system/search/space.ts";
import { inWords } from "../system/system-part.ts";
import { type SystemFinding, unlessReal } from "./system-finding.ts";

/** One note for each part and item. Its run shows the first of the states that it names. */
export function itemsDropped(space: Space): SystemFinding[] {
  return Array.from(space.observations.drops.values(), ({ part, item: kind, first, states, witness }) => {
    const where =
      inWords(
        [...states].map((name) => quote(name)),
        "or",
      ) || "no state";
    const node = first.findLast((state) => state.node)?.node;
    const run = space.runOf(witness);
    const finding: SystemFinding = {
      code: "item-dropped",
      severity: "note",
      part,
      name: kind,
      view: "state",
      halfId: node && stateId(node),
      message: `The item ${quote(kind)} can arrive in ${where}, where no transition takes it, and is lost.`,
      steps: run.steps,
    };
    return unlessReal(finding, true, space, run);
  });
}
