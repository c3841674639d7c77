import { quote } from "../model/diagnostic.ts";
import type { FlowEdge, FlowNode } from "../model/flow-graph.ts";
import { shownName } from "../model/namespace.ts";
import { aboutNode, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

/** The branches that are never taken, each with the reason. The first whose guard holds is, and the default is last. */
export function shadowedBranches(decision: FlowNode): Map<FlowEdge, string> {
  const shadowed = new Map<FlowEdge, string>();
  const guards = new Set<string>();
  for (const edge of decision.outgoing.filter(({ origins }) => origins.includes("decision"))) {
    if (guards.has("")) shadowed.set(edge, "has no guard");
    else if (guards.has(edge.guard)) shadowed.set(edge, "has the same guard");
    guards.add(edge.guard);
  }
  return shadowed;
}

export function* decisionBranches({ type, flow }: CheckedBehavior): Generator<TypeFinding> {
  for (const decision of flow.nodes.filter((node) => node.type === "decision")) {
    for (const [{ target }, cause] of shadowedBranches(decision)) {
      const says = `never takes its branch to ${quote(shownName(target))}, because an earlier one ${cause}. Reorder them, or change a guard.`;
      yield aboutNode(decision, { code: "shadowed-branch", severity: "warning" }, says);
    }
    // A flowchart's diamond asks a question, and its labels are the answers. SysML demands that one guard holds.
    const answersAll = (type.as_written || type.semantics === "sysml") && decision.outgoing.length > 1;
    if (answersAll || decision.outgoing.some((edge) => edge.guard === "")) continue;
    const says = "has no default, so the flow stops there if no guard holds. Add one.";
    yield aboutNode(decision, { code: "decision-without-default", severity: "warning" }, says);
  }
}
