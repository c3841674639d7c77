import { append } from "../../../model/collections.ts";
import { type ChartState, type ChartTransition, NO_EVENT, newTransition } from "../../../statechart/chart.ts";
import { lose } from "./declarations.ts";
import type { Word } from "./element.ts";
import { excludeRivals } from "./exclude-rivals.ts";
import { dataOf } from "./write-effects.ts";
import { conjunction, type GuardTerm, guardTerm } from "./write-expression.ts";
import type { WrittenMachine } from "./written-machine.ts";

/** A transition, and the condition under which SysML is to take it. */
type Way = [transition: ChartTransition, condition: Word[]];

/** By event, a state's transitions. A history state always takes its default. */
export function waysOut(written: WrittenMachine, state: ChartState): Map<string, Way[]> {
  const ways = new Map<string, Way[]>();
  for (const [event, rivals] of state.on) {
    // The engine has a transition that is tried just once wait for the end of its source.
    const isOwn = written.chart.semantics.triesOnce && rivals.every((each) => each.written?.events.length === 0);
    for (const way of withConditions(written, state, rivals, event)) append(ways, isOwn ? NO_EVENT : event, way);
  }
  if (state.kind === "history") {
    const ofParent = (state.parent?.defaults ?? []).filter(({ targets }) => !targets.includes(state));
    const defaults = state.defaults.length > 0 ? state.defaults : ofParent;
    ways.set(NO_EVENT, withConditions(written, state, lastIsDefault(defaults)));
  }
  for (const never of written.neverTaken.get(state) ?? []) {
    const targets = never.targets.map(written.chart.stateOf);
    const transition = newTransition(state, targets, { effects: never.effects, written: never });
    append(ways, never.events[0] ?? NO_EVENT, [transition, ["false"]]);
  }
  return ways;
}

export function withConditions(
  written: WrittenMachine,
  state: ChartState,
  transitions: readonly ChartTransition[],
  event = NO_EVENT,
): Way[] {
  const { definition, chart } = written;
  const guardsOf = (transition: ChartTransition): GuardTerm[] =>
    written.guardsOf(transition).map((guard) => guardTerm(definition, guard, dataOf(written, event)));
  // An agent tries its transitions in passes that span all events, so an order within one event would mislead.
  if (chart.semantics.precedence === "agent")
    return transitions.map((transition) => [transition, conjunction(guardsOf(transition)).words]);
  const rivals = transitions.map((transition) => ({ guards: guardsOf(transition), isElse: transition.isElse }));
  const { conditions, isExact } = excludeRivals(rivals);
  if (!isExact) lose(definition, "order", state.node?.name);
  return transitions.map((transition, index) => [transition, conditions[index] ?? []]);
}

/** The last initial transition is taken if no guard holds. */
export function lastIsDefault(initials: readonly ChartTransition[]): ChartTransition[] {
  return initials.map((initial, index) => (index === initials.length - 1 ? { ...initial, guards: [] } : initial));
}

/** Where transitions are not inherited, a state that always has an active state inside it never takes its own. */
export function isNeverOffered({ definition, chart }: WrittenMachine, state: ChartState): boolean {
  if (chart.semantics.nesting === "inherits" || state.children.length === 0) return false;
  if (state.defaults.length > 0 || state.isParallel) return true;
  lose(definition, "inheritance", state.name);
  return false;
}
