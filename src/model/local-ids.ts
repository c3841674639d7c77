import type { FlowEdge, FlowNode } from "./flow-graph.ts";
import { idSuffix } from "./ids.ts";
import { namePath } from "./namespace.ts";
import type { StateNode, Transition } from "./resolve-machine.ts";

// These functions fix the ids in users' databases. Each gives the half of an id that does not depend on the part.

export function stateId(state: StateNode): string {
  return idSuffix("state", ...namePath(state));
}

export function flowNodeId(node: FlowNode): string {
  return idSuffix(node.type, ...namePath(node));
}

/** The guard counts only between twins, so that editing a guard updates the edge and does not replace it. */
export function transitionId({ definition, hasTwin }: Transition, fromId: string, toId: string): string {
  const { event = "", guard = "", origin = "declared" } = definition;
  return idSuffix("transition", fromId, toId, event, ...(hasTwin ? [guard, origin] : []));
}

export function successionId(edge: FlowEdge, sourceId: string, targetId: string, hasTwin: boolean): string {
  return idSuffix("succession", sourceId, targetId, ...(hasTwin ? [edge.guard, edge.label ?? ""] : []));
}

export function itemFlowId(sourcePortId: string, targetPortId: string, itemKind: string): string {
  return idSuffix("item_flow", sourcePortId, targetPortId, itemKind);
}
