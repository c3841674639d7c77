import { append, groupBy } from "../model/collections.ts";
import type { ChartState, ChartTransition } from "./chart.ts";
import { NO_EVENT, newTransition } from "./chart.ts";
import type { Semantics } from "./semantics.ts";

/** Gives a state its transitions, in the order in which they are tried. */
export function orderTransitions(state: ChartState, own: ChartTransition[], { precedence, isSketch }: Semantics): void {
  const isLast = ({ guards, written }: ChartTransition): number =>
    Number(precedence === "guarded-first" ? guards.length === 0 : (written?.isElse ?? false));
  for (const transition of own.sort((a, b) => b.priority - a.priority || isLast(a) - isLast(b))) {
    if (transition.events.length === 0) append(state.on, NO_EVENT, transition);
    for (const event of transition.events) append(state.on, event, transition);
  }

  const eventless = state.on.get(NO_EVENT);
  if (eventless && state.kind === "fork") state.on.set(NO_EVENT, [allAtOnce(state, eventless)]);
  if (isSketch) for (const rivals of state.on.values()) tellApart(rivals);
  if (eventless && state.kind === "history") {
    state.defaults = eventless;
    state.on.delete(NO_EVENT);
  }
}

function allAtOnce(fork: ChartState, branches: readonly ChartTransition[]): ChartTransition {
  const targets = branches.flatMap((branch) => branch.targets);
  return newTransition(fork, targets, { effects: branches.flatMap((branch) => branch.effects) });
}

/** Of arrows that look alike, each but the last gets the guard `to TARGET`, by which a run can choose among them. */
function tellApart(rivals: readonly ChartTransition[]): void {
  for (const alike of groupBy(rivals, ({ guards }) => JSON.stringify(guards)).values()) {
    for (const transition of alike.slice(0, -1)) {
      const [target = transition.source] = transition.targets;
      const isRanked = transition.priority > (alike.at(-1)?.priority ?? 0);
      if (!isRanked) transition.guards = [...transition.guards, `to ${target.name}`];
    }
  }
}
