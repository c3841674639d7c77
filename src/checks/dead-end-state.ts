import type { StateNode } from "../model/machine.ts";
import { type ChartState, NO_EVENT } from "../statechart/chart.ts";
import type { Reach } from "./reach.ts";
import { aboutState, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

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
  if (state.on.size + state.beforeAny.length + state.afterAny.length > 0) return true;
  for (let around = state.parent; around && inherits; around = around.parent) {
    // A transition that waits for the machine inside to end is no way out for a state that is not its end.
    const awaited = [...around.doneEvents, ...(around.canEnd && !around.isParallel ? [NO_EVENT] : [])];
    if (around.on.size > awaited.filter((event) => around.on.has(event)).length) return true;
  }
  return false;
}

function isLeftWithAnotherRegion(state: ChartState, reach: Reach): boolean {
  if (!state.parent) return false;
  const regions = reach.leftFrom.get(state.parent);
  return (
    (regions !== undefined && regions.size > Number(regions.has(state))) || isLeftWithAnotherRegion(state.parent, reach)
  );
}
