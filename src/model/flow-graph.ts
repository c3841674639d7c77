import type { TypeDefinition } from "./bundle.ts";
import type { Declared } from "./namespace.ts";

export const CONTROL_NODE_TYPES = ["fork", "join", "decision", "merge", "start", "done"] as const;
export type ControlNodeType = (typeof CONTROL_NODE_TYPES)[number];

export interface FlowNode extends Declared<FlowNode> {
  type: "action" | ControlNodeType;
  /** The node's place in its graph: actions as declared, then decisions, merges, forks and joins. */
  index: number;
  label?: string;
  doc?: string;
  action?: TypeDefinition["actions"][number];
  outgoing: FlowEdge[];
  incoming: FlowEdge[];
  /** Where the node's `then` leads. A fork leads to its join. */
  next?: FlowNode;
  /** A decision's merge point. */
  merge?: FlowNode;
}

export interface Sequence {
  steps: FlowNode[];
}

/** What declared an edge, or the rule that added it. */
export type EdgeOrigin = Sequence | "then" | "decision" | "fork" | "succession" | "merge-point" | "start-or-done";

export interface FlowEdge {
  source: FlowNode;
  target: FlowNode;
  guard: string;
  label: string | null;
  origins: EdgeOrigin[];
}

/** One type's actions and control nodes, and the edges between them. An edge declared twice is there once. */
export interface FlowGraph {
  nodes: FlowNode[];
  edges: Map<string, FlowEdge>;
  sequences: Sequence[];
}

export function addNode(graph: FlowGraph, node: Omit<FlowNode, "index" | "outgoing" | "incoming">): FlowNode {
  // Every field is spelled out, so that all nodes share one shape in the engine.
  const added: FlowNode = {
    type: node.type,
    name: node.name,
    at: node.at,
    label: node.label,
    doc: node.doc,
    action: node.action,
    parentReference: node.parentReference,
    parent: node.parent,
    index: graph.nodes.length,
    outgoing: [],
    incoming: [],
    next: undefined,
    merge: undefined,
  };
  graph.nodes.push(added);
  return added;
}

export function addEdge(
  graph: FlowGraph,
  source: FlowNode,
  target: FlowNode,
  origin: EdgeOrigin,
  { guard = "", label }: { guard?: string; label?: string } = {},
): void {
  const key = `${source.index} ${target.index} ${guard.length} ${guard}${label ?? ""}`;
  const known = graph.edges.get(key);
  if (known) {
    known.origins.push(origin);
    return;
  }
  const edge: FlowEdge = { source, target, guard, label: label || null, origins: [origin] };
  graph.edges.set(key, edge);
  source.outgoing.push(edge);
  target.incoming.push(edge);
}

/** The nodes that take part in a flow: control nodes, steps of a sequence, and actions with an edge. */
export function nodesInFlow(graph: FlowGraph): FlowNode[] {
  const steps = new Set(graph.sequences.flatMap((sequence) => sequence.steps));
  return graph.nodes.filter(
    (node) => node.type !== "action" || node.outgoing.length + node.incoming.length > 0 || steps.has(node),
  );
}
