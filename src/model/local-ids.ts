import type { FlowEdge, FlowNode } from "./flow-graph.ts";
import { idSuffix } from "./ids.ts";
import type { StateNode, Transition } from "./machine.ts";
import { namePath } from "./namespace.ts";

// These functions fix the ids in users' databases. Each gives the half of an id that does not depend on the part.

export function stateId(state: StateNode): string {
  return idSuffix("state", ...namePath(state));
}

export function flowNodeId(node: FlowNode): string {
  return idSuffix(node.type, ...namePath(node));
}

/**
 * The id of the edge to one of a transition's targets. The guard counts only between twins, so that editing a guard
 * updates the edge and does not replace it.
 */
export function transitionId(transition: Transition, target: StateNode, idOf = stateId): string {
  const { from, targets, events, twinWords } = transition;
  const words = [idOf(from), idOf(target), events[0] ?? "", ...twinWords];
  if (targets.length === 1 && events.length <= 1) return idSuffix("transition", ...words);
  return idSuffix("compound transition", JSON.stringify([targets.map(idOf), events]), ...words);
}

export function successionId(edge: FlowEdge, sourceId: string, targetId: string, hasTwin: boolean): string {
  return idSuffix("succession", sourceId, targetId, ...(hasTwin ? [edge.guard, edge.label ?? ""] : []));
}

/** Returns a function that gives a member's id, and works each out only once. */
export function idsOf<T extends { index: number }>(
  members: readonly T[],
  identify: (member: T) => string,
): (member: T) => string {
  const ids = members.map(identify);
  return ({ index }) => ids[index] as string;
}

export function itemFlowId(sourcePortId: string, targetPortId: string, itemKind: string): string {
  return idSuffix("item_flow", sourcePortId, targetPortId, itemKind);
}

/** Of the action that a view shows where none sends or takes an item. */
export function standInId(type: "send" | "accept", portId: string, itemKind: string): string {
  return idSuffix(type, portId, itemKind);
}
