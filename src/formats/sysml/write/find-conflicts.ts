import { type Chart, type ChartState, type ChartTransition, isWithin } from "../../../statechart/chart.ts";

/** The regions of one parallel state that take one event, and the states that leave their region on it. */
interface Takers {
  regions: Set<ChartState>;
  leavers: ChartState[];
}

/** The states whose transitions can conflict with those of a state around them, or of another region. */
export function findConflicts({ states, semantics }: Chart): Set<ChartState> {
  const found = new Set<ChartState>();
  const byParallel = new Map<ChartState, Map<string, Takers>>();
  for (const state of states.filter(({ kind }) => kind === "state")) {
    for (const [event, rivals] of state.on) {
      for (let inner = state; inner.parent; inner = inner.parent) {
        const around = inner.parent;
        if (semantics.nesting === "inherits" && around.on.has(event)) found.add(state);
        if (!around.isParallel) continue;
        const events = byParallel.get(around) ?? new Map<string, Takers>();
        const takers = events.get(event) ?? { regions: new Set(), leavers: [] };
        byParallel.set(around, events.set(event, takers));
        takers.regions.add(inner);
        if (rivals.some((transition) => leaves(transition, inner))) takers.leavers.push(state);
      }
    }
  }
  for (const events of byParallel.values()) {
    for (const { regions, leavers } of events.values())
      for (const state of regions.size > 1 ? leavers : []) found.add(state);
  }
  return found;
}

function leaves({ targets }: ChartTransition, region: ChartState): boolean {
  return targets.some((target) => target === region || !isWithin(target, region));
}
