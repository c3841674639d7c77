import { INLINE_GUARD, type TypeDefinition } from "../model/bundle.ts";
import { evaluate } from "../model/condition.ts";
import type { Machine } from "../model/machine.ts";
import { readCondition } from "../model/read-condition.ts";
import { firstAskedAs } from "./ask-again.ts";
import { type Chart, type ChartTransition, transitionsOf } from "./chart.ts";
import { fullGuardName, isIn } from "./configuration.ts";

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

/** The guards whose `holds_when` names only the machine's own states. Alone, the machine cannot tell the others. */
export function ownComputedGuards(
  { guards, states }: Machine,
  chart: Pick<Chart, "semantics" | "stateOf">,
): Chart["computed"] {
  const computed: Chart["computed"] = new Map();
  for (const [name, text] of [...guards.values()].flatMap(({ name, condition }) =>
    condition ? [[name, condition.text] as const] : [],
  )) {
    const condition = readCondition(text, null, { childrenOf: () => new Map(), statesOf: () => states });
    if (typeof condition !== "string")
      computed.set(name, (active) => evaluate(condition, ({ state }) => isIn(chart, active, state)));
  }
  return computed;
}

/** Every name under which a step may give one of the machine's guards. */
export function guardNames({ root, states }: Chart, type: TypeDefinition): Set<string> {
  const transitions = [root, ...states].flatMap((state) => [...state.defaults, ...transitionsOf(state)]);
  return new Set([
    ...transitions.flatMap(({ guards, place }) => guards.flatMap((name) => [name, fullGuardName(name, place)])),
    ...type.transitions.flatMap(({ guard }) => guard ?? []),
    ...type.guards.map(({ name }) => name),
  ]);
}

export function isAmong(guardNames: ReadonlySet<string>, name: string): boolean {
  return guardNames.has(name) || guardNames.has(firstAskedAs(name));
}
