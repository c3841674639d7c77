import type { Expression } from "../../model/code/tree.ts";
import { idPrefix } from "../../model/ids.ts";
import { stateId, transitionId } from "../../model/local-ids.ts";
import type { Transition } from "../../model/machine.ts";
import type { ChartState } from "../../statechart/chart.ts";
import { behaviorOf } from "../../system/behavior.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { decide } from "../../system/search/decide.ts";
import { Explorer } from "../../system/search/explorer.ts";

/** `not-seen` is no proof: the search may have been cut short, or have found only a run that might happen. */
export type ElementReach = "absent" | "reached" | "not-seen";

/** Returns a function that searches for a run that enters a state, or takes a transition. */
export function elementReach(model: OpenedModel): (element: { part_id: string; element_id: string }) => ElementReach {
  let explorer: Explorer | undefined;
  return ({ part_id, element_id }) => {
    if (!model.tree.get(part_id)) return "absent";
    const part = model.systemPart(part_id);
    const { machine, chart } = behaviorOf(part);
    const halfId = element_id.slice(idPrefix(part_id).length);
    const state = machine.states.find((each) => stateId(each) === halfId);
    const element: ChartState | Transition | undefined = state
      ? chart.stateOf(state)
      : machine.transitions.find((each) => transitionId(each, each.targets[0] ?? each.from) === halfId);
    if (!element) return "absent";

    explorer ??= new Explorer(model.system(), model.limits);
    const space = explorer.spaceOf(explorer.influence.coneOf([part]));
    const seen = space.observations.seenIn(part);
    space.finish(() => seen.has(element));
    const { opaque, doubts } = space.observations;
    if (!seen.has(element)) return "not-seen";
    if (opaque.size + doubts.size === 0) return "reached";
    // The search has seen it, but perhaps only after an opaque choice.
    if (!state) return "not-seen";
    const condition: Expression = { op: "state", part: [], state };
    const { answer } = decide(explorer, "condition", { part, condition, subject: "The state", at: state.at });
    return answer === "found" ? "reached" : "not-seen";
  };
}
