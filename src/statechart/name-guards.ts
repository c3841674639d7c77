import { INLINE_GUARD } from "../model/bundle.ts";
import type { Machine } from "../model/machine.ts";
import { type Chart, type ChartTransition, transitionsOf } from "./chart.ts";
import { fullGuardName } from "./configuration.ts";

/** Inline guards share only their placeholder. Where there are several, each gets a name by which a step can set it. */
export function placeInlineGuards(transitions: readonly ChartTransition[]): void {
  const inline = transitions.filter(({ guards }) => guards.includes(INLINE_GUARD));
  const counts = new Map<string, number>();
  for (const transition of inline.length > 1 ? inline : []) {
    const place = [transition.source.name, ...transition.events.slice(0, 1)].join(" on ");
    const count = (counts.get(place) ?? 0) + 1;
    counts.set(place, count);
    transition.place = count > 1 ? `${place} (${count})` : place;
  }
}

/** Every name under which a step may give one of the machine's guards. */
export function guardNames({ root, states }: Chart, machine: Machine): Set<string> {
  const transitions = [root, ...states].flatMap((state) => [...state.defaults, ...transitionsOf(state)]);
  return new Set([
    ...transitions.flatMap(({ guards, place }) => guards.flatMap((name) => [name, fullGuardName(name, place)])),
    ...machine.transitions.flatMap(({ guard }) => guard ?? []),
    ...machine.guards.keys(),
    ...machine.actions
      .flatMap(({ action }) => action?.emits ?? [])
      .flatMap((each) => [...(each.if ?? []), ...(each.unless ?? [])]),
  ]);
}
