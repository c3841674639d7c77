import { append, groupBy } from "../model/collections.ts";
import { type ChartState, type ChartTransition, NO_EVENT, newTransition } from "./chart.ts";
import type { Semantics } from "./semantics.ts";

/** Gives a state its transitions, in the order in which they are tried. */
export function orderTransitions(state: ChartState, own: ChartTransition[], semantics: Semantics): void {
  for (const transition of own) {
    if (transition.events.length === 0) {
      if (state.kind === "history") state.defaults.push(transition);
      else append(state.on, NO_EVENT, transition);
    }
    for (const event of transition.events) append(state.on, event, transition);
  }
  for (const [event, rivals] of state.on) {
    if (state.kind === "fork") state.on.set(event, [allAtOnce(state, rivals)]);
    else orderRivals(rivals, semantics);
  }
}

/** Sorts transitions of which one is taken. */
export function orderRivals(rivals: ChartTransition[], { precedence, isSketch }: Semantics): void {
  if (rivals.length < 2) return;
  const rank = ({ guards, isElse }: ChartTransition): number =>
    isElse ? 2 : Number(precedence === "guarded-first" && guards.length === 0);
  rivals.sort((a, b) => b.priority - a.priority || rank(a) - rank(b));
  if (isSketch) tellApart(rivals);
}

function allAtOnce(fork: ChartState, branches: readonly ChartTransition[]): ChartTransition {
  const targets = branches.flatMap((branch) => branch.targets);
  return newTransition(fork, targets, {
    events: branches[0]?.events,
    effects: branches.flatMap((branch) => branch.effects),
  });
}

/** Of arrows that look alike, each but the last gets the guard `to TARGET`, by which a run can choose among them. */
function tellApart(rivals: readonly ChartTransition[]): void {
  for (const alike of groupBy(
    rivals.filter(({ isElse }) => !isElse),
    ({ guards }) => JSON.stringify(guards),
  ).values()) {
    for (const transition of alike.slice(0, -1)) {
      const [target = transition.source] = transition.targets;
      const isRanked = transition.priority > (alike.at(-1)?.priority ?? 0);
      if (!isRanked) transition.guards = [...transition.guards, `to ${target.name}`];
    }
  }
}
