import type { StateKind, TransitionOrigin } from "../model/bundle.ts";

export const CONTROL_NODE_TYPES = ["fork", "join", "decision", "merge", "start", "done"] as const;
export type ControlNodeType = (typeof CONTROL_NODE_TYPES)[number];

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
}

export interface TransitionRecord {
  stable_id: string;
  from_stable_id: string;
  to_stable_id: string;
  trigger: string;
  guard: string;
  effect: string;
  priority: number | null;
  origin: TransitionOrigin | null;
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
  /** A transition's effect that is in no flow. */
  effect_only: boolean;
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
  /** The sender's actions that emit the item on this port. */
  source_action_ids: string[];
  /** The effects of the receiver's transitions on the item. */
  target_action_ids: string[];
}

/** Records of the six kinds. An item flow belongs to the part that sends it. */
export interface BehaviorRecords {
  states: StateRecord[];
  transitions: TransitionRecord[];
  actions: ActionRecord[];
  control_nodes: ControlNodeRecord[];
  successions: SuccessionRecord[];
  item_flows: ItemFlowRecord[];
}

export type RecordKind = keyof BehaviorRecords;

/** The halves of a part's behavior. Each view reads one, and each has its own digest. */
export const ASPECTS = {
  machine: ["states", "transitions"],
  activity: ["actions", "control_nodes", "successions", "item_flows"],
} as const satisfies Record<string, readonly RecordKind[]>;

export type Aspect = keyof typeof ASPECTS;

export function noRecords(): BehaviorRecords {
  return { states: [], transitions: [], actions: [], control_nodes: [], successions: [], item_flows: [] };
}
