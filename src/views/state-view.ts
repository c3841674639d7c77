import type { BehaviorRecords, StateRecord, TransitionRecord } from "../records/behavior-records.ts";
import type { Provenance, StateData, StateViewData, TransitionData } from "../records/views.ts";
import { edgesAmong, parentsFirst } from "./view-order.ts";

export type MachineRecords = Pick<BehaviorRecords, "states" | "transitions">;

/** The state view of `part`, showing one machine for each entry of `machines`. */
export function shapeStateView(
  part: { id: string; name: string },
  provenance: Provenance,
  machines: readonly MachineRecords[],
): StateViewData {
  const states = machines.flatMap((machine) =>
    parentsFirst(machine.states, (state) => state.parent_state).map(toState),
  );
  const transitions = machines.flatMap((machine) => machine.transitions.map(toTransition));
  return {
    part: { id: part.id, name: part.name },
    model: provenance.model,
    revision: provenance.revision,
    states,
    transitions: edgesAmong(transitions, states),
  };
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
  return transition;
}
