import { append } from "../../model/collections.ts";
import { descriptorsOf } from "../../statechart/match-events.ts";
import type { PlainState, PlainTransition } from "../statechart/plain-chart.ts";

/** A state's transitions under the keys of XState's `on`. The eventless ones are under the empty key. */
export function transitionsByEvent(
  { transitions }: PlainState,
  hasDottedEvents: boolean,
  nameOfEnd: (state: PlainState) => string,
): Map<string, PlainTransition[]> {
  const lists = new Map<string, PlainTransition[]>();
  function keyOf(event: string | PlainState, { matching }: PlainTransition): string {
    if (typeof event !== "string") return nameOfEnd(event);
    // The names that XState gives its own events are whole, or end in a wildcard already.
    if (matching !== "prefix" || event.startsWith("xstate.")) return event;
    // SCXML's `a` stands for `a.b` too. It stays plain in a machine that has no event with a dot.
    const stem = event.replace(/\.?\*?$/, "");
    return stem === "" ? "*" : stem !== event || hasDottedEvents ? `${stem}.*` : event;
  }
  for (const transition of transitions) {
    const keys = new Set(transition.events.map((event) => keyOf(event, transition)));
    for (const key of keys.size > 0 ? keys : [""]) append(lists, key, transition);
  }
  if (transitions[0]?.matching !== "prefix") return lists;

  // SCXML tries transitions as they are declared, and XState the most specific first. So each key gets all that fit it.
  const places = new Map(transitions.map((transition, index) => [transition, index]));
  const fitting = (key: string): PlainTransition[] =>
    [...new Set(descriptorsOf(key, "wildcard").flatMap((each) => lists.get(each) ?? []))].sort(
      (a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0),
    );
  const upToOwn = (all: PlainTransition[], own: PlainTransition[]): PlainTransition[] =>
    all.slice(0, all.indexOf(own.at(-1) as PlainTransition) + 1);
  return new Map(Array.from(lists, ([key, own]) => [key, upToOwn(fitting(key), own)]));
}
