import { append, closure } from "../model/collections.ts";
import { type Chart, type ChartState, childHolding, transitionsOf } from "./chart.ts";
import { isActive } from "./configuration.ts";
import { domainOf } from "./plan-move.ts";

// A flat fork leads to several states of one level, with no regions to say which states belong to which branch.
// The arrows between that level's states must say it.

/** Fills in each state's `before`, and what each fork `restarts`. */
export function traceBranches(chart: Chart): void {
  const after = new Map<ChartState, ChartState[]>();
  for (const transition of chart.states.flatMap(transitionsOf)) {
    for (const target of transition.targets) {
      const domain = domainOf(chart, transition, [target]);
      const from = childHolding(domain, transition.source);
      const to = childHolding(domain, target);
      if (!from || !to) continue;
      to.before.push(from);
      append(after, from, to);
    }
  }
  const staysInBranch = (state: ChartState): ChartState[] =>
    (after.get(state) ?? []).filter(({ kind }) => kind !== "fork" && kind !== "join");
  for (const fork of chart.states.filter(({ kind }) => kind === "fork")) {
    let branches: Set<ChartState> | undefined;
    fork.restarts = () => (branches ??= closure(staysInBranch(fork), staysInBranch));
  }
}

/** Whether one of the absent states lies on another branch than those that have arrived, and is no mere alternative. */
export function lacksBranch(
  join: ChartState,
  absent: readonly ChartState[],
  arrived: ReadonlySet<ChartState>,
  active: readonly ChartState[],
): boolean {
  const earlier = (state: ChartState): ChartState[] => state.before.filter((each) => each !== join);
  const behindArrived = closure(arrived, (state) => (state.kind === "fork" ? [] : earlier(state)));
  const startedThem = (state: ChartState): boolean => state.kind === "fork" && behindArrived.has(state);
  const behindAbsent = closure(absent, (state) => (startedThem(state) || arrived.has(state) ? [] : earlier(state)));
  const isUnderWay = (state: ChartState): boolean => !arrived.has(state) && isActive(active, state);
  const beginsOtherBranch = (state: ChartState): boolean => !behindArrived.has(state) && state.before.some(startedThem);
  return [...behindAbsent].some((state) => isUnderWay(state) || beginsOtherBranch(state));
}
