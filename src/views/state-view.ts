import { required } from "../model/collections.ts";
import type { BehaviorRecords, InitialArrow, StateRecord, TransitionRecord } from "../records/behavior-records.ts";
import type { Provenance, StateData, StateViewData, TransitionData } from "../records/views.ts";
import { variablesIn } from "./variable-elements.ts";
import { byName, edgesAmong, parentsFirst } from "./view-order.ts";

export type MachineRecords = Pick<BehaviorRecords, "states" | "transitions" | "variables">;

/** The state view of `part`, showing one machine for each entry of `machines`. */
export function shapeStateView(
  part: { id: string; name: string },
  provenance: Provenance,
  machines: readonly MachineRecords[],
): StateViewData {
  const states = machines.flatMap(statesOf);
  const transitions = machines.flatMap((machine) => machine.transitions.map(toTransition));
  return {
    part: { id: part.id, name: part.name },
    model: provenance.model,
    revision: provenance.revision,
    states,
    transitions: edgesAmong(transitions, states),
    ...variablesIn(machines),
  };
}

function statesOf({ states }: MachineRecords): StateData[] {
  let byId: Map<string | null, StateRecord> | undefined;
  function parentAbove(state: StateRecord, levels: number): string | null {
    byId ??= new Map(states.map((each) => [each.stable_id, each]));
    return levels === 0 ? state.parent_state : parentAbove(required(byId, state.parent_state), levels - 1);
  }
  return parentsFirst(states.toSorted(byName), (state) => state.parent_state).map((record) => {
    const state = toState(record);
    if (record.is_deep) state.is_deep = true;
    if (record.initial_arrows) {
      const arrows: InitialArrow[] = JSON.parse(record.initial_arrows);
      state.initial_arrows = arrows.map(({ levels_up, ...words }) => ({
        parent_state: parentAbove(record, levels_up),
        ...words,
      }));
    }
    if (record.entry_sets) state.entry_sets = record.entry_sets;
    if (record.exit_sets) state.exit_sets = record.exit_sets;
    return state;
  });
}

function toState(record: StateRecord & { state_type?: string }): StateData {
  return {
    id: record.stable_id,
    name: record.name,
    state_type: record.state_type ?? record.name,
    kind: record.kind,
    parent_state: record.parent_state,
    parent_part: record.parent_part,
    parent_part_id: record.owner_stable_id,
    is_initial: record.is_initial,
    is_parallel: record.is_parallel,
    entry_action: record.entry_action,
    exit_action: record.exit_action,
    do_action: record.do_action,
    doc: record.doc,
  };
}

function toTransition(record: TransitionRecord): TransitionData {
  const { stable_id: id, from_stable_id: source, to_stable_id: target, trigger, guard, effect } = record;
  const transition: TransitionData = { id, source, target, trigger, guard, effect };
  if (record.priority !== null) transition.priority = record.priority;
  if (record.origin !== null) transition.origin = record.origin;
  if (record.kind) transition.kind = record.kind;
  if (record.events) transition.events = record.events;
  if (record.effects) transition.effects = record.effects;
  if (record.target_ids) transition.targets = record.target_ids;
  if (record.condition) transition.condition = record.condition;
  if (record.sets) transition.sets = record.sets;
  if (record.trigger_text) transition.trigger_text = record.trigger_text;
  return transition;
}
