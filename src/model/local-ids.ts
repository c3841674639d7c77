import type { FlowEdge, FlowNode } from "./flow-graph.ts";
import { idSuffix } from "./ids.ts";
import type { StateNode, Transition } from "./machine.ts";
import type { Declared } from "./namespace.ts";
import { namePath } from "./namespace.ts";

// These functions fix the ids in users' databases. Each gives the half of an id that does not depend on the part.

// Names recur from type to type, and hashing each afresh would be a tenth of a first ingest's work.
const recent = new Map<string, Map<string, string>>();
const MOST_RECENT = 1000;

/** `idSuffix(kind, ...words)`, where `key` tells these words from all others of the kind. */
function recurringId(kind: string, key: string, ...words: string[]): string {
  let ids = recent.get(kind);
  if (!ids || ids.size === MOST_RECENT) {
    ids = new Map();
    recent.set(kind, ids);
  }
  let id = ids.get(key);
  if (id === undefined) {
    id = idSuffix(kind, ...words);
    // A copy, since a name may be a slice that keeps a whole upload in memory.
    ids.set(structuredClone(key), id);
  }
  return id;
}

function nodeId<T extends Declared<T>>(kind: string, node: T): string {
  return node.parent ? idSuffix(kind, ...namePath(node)) : recurringId(kind, node.name, node.name);
}

export function stateId(state: StateNode): string {
  return nodeId("state", state);
}

export function flowNodeId(node: FlowNode): string {
  return nodeId(node.type, node);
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
  if (hasTwin) return idSuffix("succession", sourceId, targetId, edge.guard, edge.label ?? "");
  return recurringId("succession", sourceId + targetId, sourceId, targetId);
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
