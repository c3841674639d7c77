import type { TypeDefinition } from "../model/bundle.ts";
import { quote } from "../model/diagnostic.ts";
import { type FlowEdge, type FlowGraph, type FlowNode, nodesInFlow } from "../model/flow-graph.ts";
import { flowNodeId } from "../model/local-ids.ts";
import type { TypeFinding } from "./type-finding.ts";

export function aboutNode(
  node: FlowNode,
  code: TypeFinding["code"],
  severity: TypeFinding["severity"],
  says: string,
): TypeFinding {
  const name = node.label ?? node.name;
  return {
    code,
    severity,
    name,
    view: "action",
    halfId: flowNodeId(node),
    message: `The ${node.type} ${quote(name)} ${says}`,
  };
}

export function* checkFlow(flow: FlowGraph, type: TypeDefinition): Generator<TypeFinding> {
  const nodes = nodesInFlow(flow);
  const dead = new Set<FlowEdge>();
  for (const node of nodes) if (node.type === "decision") yield* checkDecision(node, type, dead);

  // A flow that is as written has no start, so nothing says where it begins.
  if (!type.as_written) {
    const starts = nodes.filter((node) => node.type === "start");
    const reached = closure(starts, (node) =>
      node.outgoing.filter((edge) => !dead.has(edge)).map((edge) => edge.target),
    );
    for (const node of nodes) {
      if (node.type !== "action" || reached.has(node)) continue;
      yield aboutNode(
        node,
        "unreachable-action",
        "warning",
        "is in a flow, but no path from the start leads to it. Lead one there, or remove it.",
      );
    }
  }

  const sources = (node: FlowNode): FlowNode[] => node.incoming.map((edge) => edge.source);
  const settled = closure(
    nodes.filter((node) => node.outgoing.length === 0),
    sources,
  );
  for (const node of nodes) {
    if (settled.has(node) || node.type === "start") continue;
    // One note for each tangle of nodes from which no path ends.
    const neighbours = (each: FlowNode): FlowNode[] => [...sources(each), ...each.outgoing.map((edge) => edge.target)];
    for (const each of closure([node], (from) => neighbours(from).filter((other) => !settled.has(other))))
      settled.add(each);
    yield aboutNode(
      node,
      "endless-flow",
      "note",
      "leads to a loop with no way out. If the flow should end, add a branch that leaves it.",
    );
  }
}

function closure(first: readonly FlowNode[], next: (node: FlowNode) => FlowNode[]): Set<FlowNode> {
  const found = new Set(first);
  for (const node of found) for (const other of next(node)) found.add(other);
  return found;
}

/** The first branch whose guard holds is taken. Edges are in the order of declaration, with the default last. */
function* checkDecision(decision: FlowNode, type: TypeDefinition, dead: Set<FlowEdge>): Generator<TypeFinding> {
  const guards = new Set<string>();
  for (const edge of decision.outgoing.filter(({ origins }) => origins.includes("decision"))) {
    if (guards.has("") || guards.has(edge.guard)) {
      dead.add(edge);
      const cause = guards.has("") ? "has no guard" : "has the same guard";
      const says = `never takes its branch to ${quote(edge.target.label ?? edge.target.name)}, because an earlier one ${cause}. Reorder them, or change a guard.`;
      yield aboutNode(decision, "shadowed-branch", "warning", says);
    }
    guards.add(edge.guard);
  }
  // A flowchart's diamond asks a question, and its labels are the answers.
  const answersAll = type.as_written && decision.outgoing.length > 1;
  if (!answersAll && decision.outgoing.every((edge) => edge.guard !== "")) {
    yield aboutNode(
      decision,
      "decision-without-default",
      "warning",
      "has no default, so the flow stops there if no guard holds. Add one.",
    );
  }
}
