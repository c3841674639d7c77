import { idPrefix } from "../../model/ids.ts";
import { transitionId } from "../../model/local-ids.ts";
import { drawnTargets } from "../../model/machine.ts";
import { showWindow } from "../../model/time.ts";
import type { BehaviorRecords, InitialArrow, StateRecord } from "../../records/behavior-records.ts";
import type { PartOutline } from "../../records/outline.ts";
import { behaviorOf } from "../../system/behavior.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { meaningOf } from "./same-code.ts";

/**
 * A part's records with each piece of code once, under the bundle's key. For the sake of pictures, records repeat what an
 * action sets wherever it is used, show an `if` as a guard, and a delay as a trigger.
 */
export function recordsToCompare(model: OpenedModel, part: PartOutline): BehaviorRecords {
  const records = model.recordsOf(part);
  const type = model.typeOf(part);
  const hasMore = type.transitions.some((each) => (each.if ?? each.after) !== undefined);
  const written = new Map<string, { guard?: string; if?: string; trigger?: string; after?: string }>();
  for (const transition of hasMore ? behaviorOf({ type }).machine.transitions : []) {
    const { definition, timer } = transition;
    const { guard = "", if: text } = definition;
    const own = {
      ...(text !== undefined && { guard, if: text.trim() }),
      ...(timer && { after: showWindow(timer).replace("after ", "") }),
      ...(timer?.isUnnamed && { trigger: "" }),
    };
    for (const target of drawnTargets(transition))
      written.set(idPrefix(part.id) + transitionId(transition, target), own);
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
    transitions: records.transitions.map(({ sets, condition, trigger_text, ...own }) => ({
      ...own,
      ...written.get(own.stable_id),
    })),
    actions: records.actions.map(({ sets, ...own }) => ({ ...own, do: meaningOf("do", own.do ?? "") as string })),
  };
}
