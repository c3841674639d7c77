import type { StateKind, TransitionKind, TransitionOrigin } from "../model/bundle.ts";
import type { ControlNodeType } from "../model/flow-graph.ts";
import type { Value, ValueKind } from "../model/values.ts";

export interface StateRecord {
  stable_id: string;
  name: string;
  owner_stable_id: string;
  is_initial: boolean;
  kind: StateKind;
  parent_state: string | null;
  /** The owner's name. */
  parent_part: string;
  is_parallel: boolean;
  entry_action: string | null;
  exit_action: string | null;
  do_action: string | null;
  doc: string | null;
  /** A history state that remembers every level. */
  is_deep?: true;
  /** A JSON list of `InitialArrow`, where `is_initial` alone does not say how the state is entered. */
  initial_arrows?: string;
  /** What its entry and exit actions set, as a picture says it. */
  entry_sets?: string[];
  exit_sets?: string[];
}

/** An initial transition as its target has it. */
export interface InitialArrow {
  /** How many levels above the target it starts: 0 if on the target's own. */
  levels_up: number;
  label: string;
  guard: string;
  effect: string;
  sets?: string[];
}

/** A transition with several targets has a record for each. One without a target leads to its own source. */
export interface TransitionRecord {
  stable_id: string;
  from_stable_id: string;
  to_stable_id: string;
  trigger: string;
  guard: string;
  effect: string;
  priority: number | null;
  origin: TransitionOrigin | null;
  /** Absent for an external transition, which leaves its source. */
  kind?: TransitionKind;
  /** Where there are several. `trigger` and `effect` then join them with commas. */
  events?: string[];
  effects?: string[];
  /** The ids of all the transition's targets, where there are several. */
  target_ids?: string[];
  /** The condition of a guard that is `<inline>`. */
  condition?: string;
  /** What its effects set, as a picture says it. */
  sets?: string[];
  /** The trigger as a picture says it, where an event has a timer or is a fault. */
  trigger_text?: string;
}

export interface ActionRecord {
  stable_id: string;
  name: string;
  owner_stable_id: string;
  doc: string | null;
  parent_action: string | null;
  parent_part: string;
  /** A JSON list of names. */
  input_params: string | null;
  output_params: string | null;
  /** The machine runs it, and it is in no flow. */
  effect_only: boolean;
  /** The events that it raises in its own machine. */
  raises?: string[];
  /** Its statements, as they were written. */
  do?: string;
  /** What those set, as a picture says it. */
  sets?: string[];
}

export interface ControlNodeRecord {
  stable_id: string;
  name: string;
  node_type: ControlNodeType;
  owner_stable_id: string;
  doc: string | null;
  parent_action: string | null;
  parent_part: string;
}

export interface SuccessionRecord {
  stable_id: string;
  source_stable_id: string;
  target_stable_id: string;
  guard: string;
  label: string | null;
}

export interface ItemFlowRecord {
  stable_id: string;
  source_port_stable_id: string;
  target_port_stable_id: string;
  item_kind: string;
  source_path: string;
  target_path: string;
  source_part_id: string;
  target_part_id: string;
  /** The actions that emit the item on this port. They are the sender's, or those of a part above it. */
  source_action_ids: string[];
  /** The effects of the receiver's transitions on the item. */
  target_action_ids: string[];
}

export interface VariableRecord {
  stable_id: string;
  name: string;
  owner_stable_id: string;
  parent_part: string;
  type: ValueKind | null;
  /** The part's own value, or else its type's. */
  initial: Value;
  range: number[] | null;
  values: Value[] | null;
  unit: string | null;
  external: boolean;
  doc: string | null;
}

/** A view draws one arrow from each emitting action to each receiving one. */
export function arrowCount({ source_action_ids, target_action_ids }: ItemFlowRecord): number {
  return (source_action_ids.length || 1) * (target_action_ids.length || 1);
}

/** Records of the six kinds. An item flow belongs to the part that sends it. */
export interface BehaviorRecords {
  states: StateRecord[];
  transitions: TransitionRecord[];
  actions: ActionRecord[];
  control_nodes: ControlNodeRecord[];
  successions: SuccessionRecord[];
  item_flows: ItemFlowRecord[];
  /** Absent where the part has none. They are no nodes of the graph: the stored bundle has them. */
  variables?: VariableRecord[];
}

/** The kinds that the graph holds. */
export type RecordKind = Exclude<keyof BehaviorRecords, "variables">;

/** The halves of a part's behavior. Each view reads one, and each has its own digest. */
export const ASPECTS = {
  machine: ["states", "transitions"],
  activity: ["actions", "control_nodes", "successions", "item_flows"],
} as const satisfies Record<string, readonly RecordKind[]>;

export type Aspect = keyof typeof ASPECTS;

export function noRecords(): BehaviorRecords {
  return { states: [], transitions: [], actions: [], control_nodes: [], successions: [], item_flows: [] };
}
