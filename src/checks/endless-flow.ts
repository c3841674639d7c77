import { closure } from "../model/collections.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import { aboutNode, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

const sourcesOf = (node: FlowNode): FlowNode[] => node.incoming.map((edge) => edge.source);
const neighboursOf = (node: FlowNode): FlowNode[] => [...sourcesOf(node), ...node.outgoing.map((edge) => edge.target)];

/** One note for each connected group of nodes from which no path ends. */
export function* endlessFlows({ flow }: CheckedBehavior): Generator<TypeFinding> {
  const ends = flow.nodes.filter((node) => node.outgoing.length === 0);
  const settled = closure(ends, sourcesOf);
  for (const node of flow.nodes) {
    if (settled.has(node) || node.type === "start") continue;
    for (const each of closure([node], (from) => neighboursOf(from).filter((other) => !settled.has(other))))
      settled.add(each);
    const says = "leads to a loop with no way out. If the flow should end, add a branch that leaves it.";
    yield aboutNode(node, { code: "endless-flow", severity: "note" }, says);
  }
}
