import { groupBy } from "../model/collections.ts";
import type { ChartState, ChartTransition } from "./chart.ts";
import { adopt, newState, newTransition } from "./chart.ts";
import type { Configuration } from "./configuration.ts";
import { activeChildren, isActive } from "./configuration.ts";

/**
 * Links each join to the transitions into it, which fire together, and returns all transitions. Where those are on
 * different events, they cannot. Each then leads to an added state, in which its branch waits for the others.
 */
export function connectJoins(transitions: ChartTransition[]): ChartTransition[] {
  const added: ChartTransition[] = [];
  for (const [join, incoming] of groupBy(
    transitions.filter(joinOf),
    (transition) => joinOf(transition) as ChartState,
  )) {
    if (incoming.length < 2) continue;
    const arrivesApart = new Set(incoming.flatMap((transition) => transition.events)).size > 1;
    const waitingStates = new Map<ChartState, ChartState>();
    for (const transition of incoming) {
      const { source, events } = transition;
      if (!arrivesApart || events.length === 0 || !source.parent || source.parent.isParallel) {
        join.joins.push(transition);
        continue;
      }
      let waiting = waitingStates.get(source);
      if (!waiting) {
        waiting = newState(`${join.name} (from ${source.name})`, "choice");
        adopt(source.parent, waiting);
        waitingStates.set(source, waiting);
        const onward = newTransition(waiting, [join]);
        join.joins.push(onward);
        added.push(onward);
      }
      transition.targets = [waiting];
    }
  }
  return [...transitions, ...added];
}

export function joinOf({ targets }: ChartTransition): ChartState | undefined {
  return targets.length === 1 && targets[0]?.kind === "join" ? targets[0] : undefined;
}

/**
 * The transitions that take every branch into the join, or nothing while it must wait. It waits for each source that
 * can be active beside the ones that are, and not for one that is only an alternative to them.
 */
export function branchesInto(
  join: ChartState,
  { active }: Configuration,
  isReady: (transition: ChartTransition) => boolean,
): ChartTransition[] | undefined {
  const bySource = groupBy(join.joins, (transition) => transition.source);
  const branches: ChartTransition[] = [];
  const arrived = new Set<ChartState>();
  const absent: ChartState[] = [];
  for (const [source, transitions] of bySource) {
    if (!isActive(active, source)) {
      absent.push(source);
      continue;
    }
    const ready = transitions.find(isReady);
    if (!ready) return undefined;
    branches.push(ready);
    for (let state: ChartState | undefined = source; state; state = state.parent) arrived.add(state);
  }

  const places = new Set(absent.map((source) => nearestActive(active, source)));
  const isBusy = (place: ChartState): boolean =>
    !arrived.has(place) || activeChildren(active, place).some((child) => !arrived.has(child));
  return [...places].some(isBusy) ? undefined : branches;
}

function nearestActive(active: readonly ChartState[], state: ChartState): ChartState {
  return !state.parent || isActive(active, state) ? state : nearestActive(active, state.parent);
}
