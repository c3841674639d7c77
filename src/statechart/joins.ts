import { groupBy, withAncestors } from "../model/collections.ts";
import { addStopover, type ChartState, type ChartTransition, isTransient } from "./chart.ts";
import { type Configuration, isActive } from "./configuration.ts";
import { lacksBranch } from "./flat-forks.ts";

/**
 * Links each join to the transitions into it, which fire together, and returns all transitions. One that cannot wait
 * for the others where it is leads to an added state instead, in which its branch waits.
 */
export function connectJoins(transitions: ChartTransition[]): ChartTransition[] {
  const added: ChartTransition[] = [];
  for (const [join, incoming] of groupBy(
    transitions.filter(joinOf),
    (transition) => joinOf(transition) as ChartState,
  )) {
    if (incoming.length < 2) continue;
    const arriveApart = new Set(incoming.flatMap((transition) => transition.events)).size > 1;
    const waitingStates = new Map<ChartState, ChartState>();
    for (const transition of incoming) {
      const { source, events } = transition;
      const comesOnce = events.some((event) => arriveApart || source.doneEvents.includes(event));
      const mustMoveOn = isTransient(source) || source.kind === "history" || comesOnce;
      if (!mustMoveOn || !source.parent || source.parent.isParallel) {
        join.joins.push(transition);
        continue;
      }
      let waiting = waitingStates.get(source);
      if (!waiting) {
        const onward = addStopover(source.parent, `${join.name} (from ${source.name})`, [join]);
        waiting = onward.source;
        waitingStates.set(source, waiting);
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
 * The transitions that take every branch into the join, or nothing while it must wait. It waits for each source on
 * another branch, and not for one that is only an alternative to those that are active.
 */
export function branchesInto(
  join: ChartState,
  { active }: Configuration,
  isReady: (transition: ChartTransition) => boolean,
): ChartTransition[] | undefined {
  const branches: ChartTransition[] = [];
  const absent: ChartState[] = [];
  for (const [source, transitions] of groupBy(join.joins, (transition) => transition.source)) {
    if (!isActive(active, source)) {
      absent.push(childOfActive(active, source));
      continue;
    }
    const ready = transitions.find(isReady);
    if (!ready) return undefined;
    branches.push(ready);
  }

  const arrived = withAncestors(branches.map(({ source }) => source));
  // A source in another region is always waited for.
  if (absent.some(({ parent }) => !arrived.has(parent as ChartState))) return undefined;
  return lacksBranch(join, absent, arrived, active) ? undefined : branches;
}

/** The outermost state that is not active, of this one and those around it. */
function childOfActive(active: readonly ChartState[], state: ChartState): ChartState {
  const { parent } = state;
  return !parent?.parent || isActive(active, parent) ? state : childOfActive(active, parent);
}
