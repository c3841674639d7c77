import { required } from "../model/collections.ts";
import { idPrefix } from "../model/ids.ts";
import type { BehaviorRecords } from "../records/behavior-records.ts";
import type { PartOutline } from "../records/outline.ts";
import { walkVariables } from "./walk-data.ts";
import type { Template } from "./walk-type.ts";

/** One part's records: its type's, under its own ids, and the item flows that leave it. */
export function walkPart(part: PartOutline, template: Template): BehaviorRecords {
  const prefix = idPrefix(part.id);
  // An edge's ends share their nodes' strings, each of which is then flattened and hashed only once.
  const nodes = [template.states, template.actions, template.control_nodes];
  const ids = new Map<string, string>();
  for (const ofKind of nodes) for (const { stable_id } of ofKind) ids.set(stable_id, prefix + stable_id);
  const idOf = (halfId: string): string => required(ids, halfId);
  const flowNode = <T extends { stable_id: string; parent_action: string | null }>(node: T): T => ({
    ...node,
    stable_id: idOf(node.stable_id),
    parent_action: node.parent_action && idOf(node.parent_action),
    owner_stable_id: part.id,
    parent_part: part.name,
  });
  return {
    states: template.states.map((state) => ({
      ...state,
      stable_id: idOf(state.stable_id),
      parent_state: state.parent_state && idOf(state.parent_state),
      owner_stable_id: part.id,
      parent_part: part.name,
    })),
    transitions: template.transitions.map((transition) => ({
      ...transition,
      stable_id: prefix + transition.stable_id,
      from_stable_id: idOf(transition.from_stable_id),
      to_stable_id: idOf(transition.to_stable_id),
      ...(transition.target_ids && { target_ids: transition.target_ids.map(idOf) }),
    })),
    actions: template.actions.map(flowNode),
    control_nodes: template.control_nodes.map(flowNode),
    successions: template.successions.map((succession) => ({
      ...succession,
      stable_id: prefix + succession.stable_id,
      source_stable_id: idOf(succession.source_stable_id),
      target_stable_id: idOf(succession.target_stable_id),
    })),
    item_flows: part.flows ?? [],
    ...(template.declared && { variables: walkVariables(part, template.declared) }),
  };
}
