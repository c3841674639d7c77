import type { SemanticsName } from "../model/bundle.ts";
import { DONE_EVENT } from "../model/bundle.ts";
import { groupBy } from "../model/collections.ts";
import { namePath } from "../model/namespace.ts";
import type { ChartState, ChartTransition } from "./chart.ts";
import { isMatched } from "./match-events.ts";

const byPath = (state: ChartState): string => DONE_EVENT + (state.node ? namePath(state.node).join(".") : "");

/** Makes the end of its source the event of each eventless transition that is to be tried just once. */
export function awaitEnds(transitions: readonly ChartTransition[]): void {
  const endOf = (state: ChartState): ChartState | undefined => state.children.find(({ kind }) => kind === "final");
  // A region cannot be left alone to wait at a join, so it waits in its end.
  for (const transition of transitions) {
    const { source, events, targets } = transition;
    if (targets[0]?.kind === "join" && events.length === 0 && source.parent?.isParallel)
      transition.source = endOf(source) ?? source;
  }
  // A join waits by itself for a source that has no end to reach.
  const isHeldByJoin = ({ source, targets }: ChartTransition): boolean => targets[0]?.kind === "join" && !endOf(source);
  const waiting = transitions
    .filter((each) => !isHeldByJoin(each))
    .filter(
      ({ source, events, written }) => source.kind === "state" && events.length === 0 && !written?.definition.watches,
    );
  for (const [source, own] of groupBy(waiting, (transition) => transition.source)) {
    const isSimple = source.children.length === 0;
    // Such a state is always left at once.
    if (isSimple && own.some(({ guards }) => guards.length === 0)) continue;
    for (const transition of own) transition.events = [byPath(source)];
    source.doneEvents = [byPath(source)];
  }
}

/** Notes which states can end, and which events each then raises. */
export function markEnds(
  states: readonly ChartState[],
  transitions: readonly ChartTransition[],
  semantics: SemanticsName,
): void {
  if (!states.some((state) => state.kind === "final")) return;
  const byName = (state: ChartState): string => DONE_EVENT + (state.node?.name ?? "");
  const namesakes = groupBy(states, byName);
  for (const transition of transitions) {
    // Where states share a name, a transition out of one of them means its own.
    const own = byName(transition.source);
    if (namesakes.get(own)?.length === 1) continue;
    transition.events = transition.events.map((event) => (event === own ? byPath(transition.source) : event));
  }
  const events = new Set(transitions.flatMap((transition) => transition.events));
  const atTop = new Set(states.filter(({ node }) => !node?.parent).map(byName));
  for (const state of states.toReversed()) {
    state.canEnd = state.children.some((child) => child.kind === "final" || (state.isParallel && child.canEnd));
    if (!state.canEnd) continue;
    // As in any reference, a bare name means the state at the top, if one there has it.
    const names = atTop.has(byName(state)) ? [byPath(state)] : [byName(state), byPath(state)];
    const named = names.filter((event) => events.has(event));
    // A wildcard takes both names, and must get the event once.
    // SCXML knows no paths, and would take one for the end of each state around, whose name it starts with.
    const usual = semantics === "scxml" ? names.slice(0, 1) : names;
    state.doneEvents =
      named.length > 0 ? named : usual.filter((event) => isMatched(events, event, semantics)).slice(-1);
  }
}
