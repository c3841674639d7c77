import type { ActionRecord, ControlNodeRecord, SuccessionRecord } from "../records/behavior-records.ts";
import type { ActionData, ControlNodeData, SuccessionData } from "../records/views.ts";

// The frontend's types mark these fields optional, so an absent one is left out and is not null.

export function toAction(record: ActionRecord): ActionData {
  const { stable_id: id, name, parent_part, owner_stable_id: parent_part_id } = record;
  const action: ActionData = { id, name, action_type: name, parent_part, parent_part_id };
  if (record.parent_action !== null) action.parent_action = record.parent_action;
  if (record.input_params !== null) action.input_params = record.input_params;
  if (record.output_params !== null) action.output_params = record.output_params;
  if (record.doc !== null) action.doc = record.doc;
  if (record.effect_only) action.effect_only = true;
  if (record.raises) action.raises = record.raises;
  if (record.do) action.do = record.do;
  if (record.sets) action.sets = record.sets;
  return action;
}

export function toControlNode(record: ControlNodeRecord): ControlNodeData {
  const { stable_id: id, name, node_type, parent_part, owner_stable_id: parent_part_id } = record;
  const node: ControlNodeData = { id, name, node_type, parent_part, parent_part_id };
  if (record.parent_action !== null) node.parent_action = record.parent_action;
  if (record.doc !== null) node.doc = record.doc;
  return node;
}

export function toSuccession(record: SuccessionRecord): SuccessionData {
  const { stable_id: id, source_stable_id: source, target_stable_id: target } = record;
  const succession: SuccessionData = { id, source, target };
  if (record.guard !== "") succession.guard = record.guard;
  if (record.label !== null) succession.label = record.label;
  return succession;
}
