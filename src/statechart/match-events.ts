import { DONE_EVENT, type SemanticsName } from "../model/bundle.ts";
import { append } from "../model/collections.ts";
import { asDeclared, byOrder, type Chart, type ChartState, type ChartTransition } from "./chart.ts";
import { type Semantics, semanticsNamed } from "./semantics.ts";

// In SCXML and XState a transition's event is a descriptor, which can stand for several events.

/** An event's starts are looked at up to this many dots, so that one of a million dots costs no more. */
const MOST_DOTS = 50;

/** The descriptors that stand for an event, the most specific first. */
export function descriptorsOf(event: string, matching: Semantics["matching"]): string[] {
  if (matching === "exact" || event === "") return [event];
  // XState's own name for the end of a state is `xstate.done.state.ID`.
  if (matching === "wildcard" && event.startsWith(DONE_EVENT))
    return [event, "xstate.done.state.*", "xstate.done.*", "xstate.*", "*"];
  const words = event.split(".", MOST_DOTS);
  const starts = words.map((_, index) => words.slice(0, words.length - index).join("."));
  const ends = matching === "prefix" ? ["", ".", ".*"] : [".*"];
  return [
    ...new Set([
      event,
      ...starts.flatMap((start) => ends.map((end) => start + end)),
      "*",
      ...(matching === "prefix" ? [".*"] : []),
    ]),
  ];
}

/** Whether one of these descriptors stands for the event. */
export function isMatched(
  known: { has(descriptor: string): boolean },
  event: string,
  semantics: SemanticsName = "bundle",
): boolean {
  return known.has(event) || descriptorsOf(event, semanticsNamed(semantics).matching).some((each) => known.has(each));
}

/** Returns a function that is false for an event for which none of these transitions stands. */
export function hearing(transitions: readonly ChartTransition[], { matching }: Semantics): Chart["hears"] {
  // Elsewhere a transition without an event can fire on any, or read it.
  if (matching !== "prefix") return () => true;
  let known: Set<string> | undefined;
  return (event) => {
    known ??= new Set(transitions.flatMap(({ events }) => events));
    return descriptorsOf(event, matching).some((descriptor) => known?.has(descriptor));
  };
}

/** Returns a function that gives those of the states that may have a transition to try on an event. */
export function takersAmong(states: readonly ChartState[], { matching }: Semantics): Chart["takersOf"] {
  let byDescriptor: Map<string, ChartState[]> | undefined;
  let takingAny: ChartState[] = [];
  const known = new Map<string, ChartState[]>();
  return (event) => {
    if (!byDescriptor) {
      byDescriptor = new Map();
      for (const state of states) for (const descriptor of state.on.keys()) append(byDescriptor, descriptor, state);
      takingAny = states.filter(({ beforeAny, afterAny }) => beforeAny.length + afterAny.length > 0);
    }
    const named = (): ChartState[] => descriptorsOf(event, matching).flatMap((each) => byDescriptor?.get(each) ?? []);
    const takers = known.get(event) ?? [...new Set([...takingAny, ...named()])].sort(byOrder);
    known.set(event, takers);
    return takers;
  };
}

/** Returns a function that gives a state's transitions on the event, in the order in which they are tried. */
export function candidatesOn(
  { semantics: { matching } }: Chart,
  event: string,
): (state: ChartState) => ChartTransition[] | undefined {
  if (matching === "exact") return ({ on }) => on.get(event);
  const descriptors = descriptorsOf(event, matching);
  const amongEquals = matching === "prefix" ? asDeclared : () => 0;
  return ({ on }) => {
    const lists =
      on.size > 0 ? descriptors.map((descriptor) => on.get(descriptor)).filter((list) => list !== undefined) : [];
    if (lists.length < 2) return lists[0];
    return lists
      .flat()
      .sort((a, b) => b.priority - a.priority || Number(a.isElse) - Number(b.isElse) || amongEquals(a, b));
  };
}
