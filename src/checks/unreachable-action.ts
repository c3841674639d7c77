import { closure } from "../model/collections.ts";
import { nodesInFlow } from "../model/flow-graph.ts";
import { shadowedBranches } from "./decision-branches.ts";
import { aboutNode, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

export function* unreachableActions({ type, flow }: CheckedBehavior): Generator<TypeFinding> {
  // A flow that is as written has no start, so nothing says where it begins.
  if (type.as_written) return;
  const starts = flow.nodes.filter((node) => node.type === "start");
  const reached = closure(starts, (node) => {
    const shadowed = node.type === "decision" ? shadowedBranches(node) : undefined;
    return node.outgoing.filter((edge) => !shadowed?.has(edge)).map((edge) => edge.target);
  });
  for (const node of nodesInFlow(flow).filter((each) => each.type === "action" && !reached.has(each))) {
    const says = "is in a flow, but no path from the start leads to it. Lead one there, or remove it.";
    yield aboutNode(node, { code: "unreachable-action", severity: "warning" }, says);
  }
}
