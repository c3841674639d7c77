import type { StateNode } from "../model/machine.ts";
import type { ChartState } from "../statechart/chart.ts";
import type { Reach } from "./reach.ts";
import type { CheckedBehavior, TypeFinding } from "./type-finding.ts";
import { aboutState } from "./type-finding.ts";

export function deadEndState(node: StateNode, { chart, reach }: CheckedBehavior): TypeFinding | undefined {
  const state = chart.stateOf(node);
  const isEnd = state.kind === "final" || state.kind === "history";
  if (isEnd || state.children.length > 0 || (reach.hasStart && !reach.states.has(state))) return undefined;
  if (hasWayOut(state, chart.semantics.nesting === "inherits") || isLeftWithAnotherRegion(state, reach))
    return undefined;
  const says = "has no way out. If the machine does not end here, add a transition.";
  return aboutState(node, { code: "dead-end-state", severity: "note" }, says);
}

function hasWayOut(state: ChartState, inherits: boolean): boolean {
  const hasOwn = state.on.size + state.beforeAny.length + state.afterAny.length > 0;
  return hasOwn || (inherits && state.parent !== undefined && hasWayOut(state.parent, inherits));
}

function isLeftWithAnotherRegion(state: ChartState, reach: Reach): boolean {
  if (!state.parent) return false;
  const regions = reach.leftFrom.get(state.parent);
  return (
    (regions !== undefined && regions.size > Number(regions.has(state))) || isLeftWithAnotherRegion(state.parent, reach)
  );
}
