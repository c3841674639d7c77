import { idPrefix } from "../../model/ids.ts";
import { transitionId } from "../../model/local-ids.ts";
import { drawnTargets } from "../../model/machine.ts";
import type { BehaviorRecords, InitialArrow, StateRecord } from "../../records/behavior-records.ts";
import type { PartOutline } from "../../records/outline.ts";
import { behaviorOf } from "../../system/behavior.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { meaningOf } from "./same-code.ts";

/**
 * A part's records with each piece of code once, under the bundle's key. For the sake of pictures, records repeat what an
 * action sets wherever it is used, and show an `if` as a guard.
 */
export function recordsToCompare(model: OpenedModel, part: PartOutline): BehaviorRecords {
  const records = model.recordsOf(part);
  const type = model.typeOf(part);
  const hasIf = type.transitions.some((each) => each.if !== undefined);
  const conditions = new Map<string, { guard: string; if: string }>();
  for (const transition of hasIf ? behaviorOf({ type }).machine.transitions : []) {
    const { guard = "", if: text } = transition.definition;
    if (text === undefined) continue;
    for (const target of drawnTargets(transition))
      conditions.set(idPrefix(part.id) + transitionId(transition, target), { guard, if: text.trim() });
  }

  const initialIfs = new Set(type.initial_transitions?.map((each) => each.if?.replace(/\s+/g, "")));
  function plainState({ entry_sets, exit_sets, ...state }: StateRecord): StateRecord {
    if (state.initial_arrows === undefined) return state;
    const arrows = (JSON.parse(state.initial_arrows) as InitialArrow[]).map(({ sets, ...arrow }) =>
      initialIfs.has(arrow.guard.replace(/\s+/g, "")) ? { ...arrow, guard: "" } : arrow,
    );
    return { ...state, initial_arrows: JSON.stringify(arrows) };
  }

  return {
    ...records,
    states: records.states.map(plainState),
    transitions: records.transitions.map(({ sets, condition, ...own }) => ({
      ...own,
      ...conditions.get(own.stable_id),
    })),
    actions: records.actions.map(({ sets, ...own }) => ({ ...own, do: meaningOf("do", own.do ?? "") as string })),
  };
}
