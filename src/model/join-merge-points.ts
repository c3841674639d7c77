import { type Diagnostic, error } from "./diagnostic.ts";
import { addEdge, type FlowGraph, type FlowNode } from "./flow-graph.ts";

// The rule searches the flow once for each decision, so a contrived model could cost the square of its size.
const MOST_STEPS = 20_000_000;

/** Leads the end of each branch to its decision's merge point. */
export function joinMergePoints(graph: FlowGraph, diagnostics: Diagnostic[]): void {
  const joins: [end: FlowNode, merge: FlowNode][] = [];
  let steps = 0;
  for (const decision of graph.nodes) {
    const { merge } = decision;
    if (!merge) continue;
    const { ends, visited } = branchEnds(decision, merge);
    steps += visited + dropEndsAfterMerge(ends, decision, merge);
    if (steps > MOST_STEPS) {
      const message = "Too many decisions lead through the same actions. Give their branches a `then` to the merge.";
      diagnostics.push(error("limit-exceeded", decision.at, message));
      return;
    }
    for (const end of ends) joins.push([end, merge]);
  }
  // Added last: each decision is judged by written edges alone, so the order of decisions does not matter.
  for (const [end, merge] of joins) addEdge(graph, end, merge, "merge-point");
}

function branchTargets(decision: FlowNode): FlowNode[] {
  return decision.outgoing.filter((edge) => edge.origins.includes("decision")).map((edge) => edge.target);
}

/** Where the `then` chains of the branches stop, unless at the merge, in a circle or back at the decision. */
function branchEnds(decision: FlowNode, merge: FlowNode): { ends: Set<FlowNode>; visited: number } {
  const ends = new Set<FlowNode>();
  const reached = new Set(branchTargets(decision));
  for (const node of reached) {
    if (node === decision || node === merge) continue;
    const next = node.merge ?? node.next;
    if (next) reached.add(next);
    else if (node.type === "decision") for (const target of branchTargets(node)) reached.add(target);
    else ends.add(node);
  }
  return { ends, visited: reached.size };
}

/** An end that follows the merge would be led back to it in a loop that nobody wrote. Returns the steps taken. */
function dropEndsAfterMerge(ends: Set<FlowNode>, decision: FlowNode, merge: FlowNode): number {
  const reached = new Set([merge]);
  let steps = 0;
  for (const node of reached) {
    ends.delete(node);
    if (ends.size === 0) break;
    steps += node.outgoing.length;
    for (const { target } of node.outgoing) if (target !== decision) reached.add(target);
  }
  return steps;
}
