import { groupBy } from "../../model/collections.ts";
import type { Guard, Machine } from "../../model/machine.ts";
import { type Chart, type ChartTransition, transitionsOf } from "../../statechart/chart.ts";
import { fullGuardName } from "../../statechart/configuration.ts";

export interface NamedGuard {
  name: string;
  /** Absent for a name that nothing declares. */
  guard?: Guard;
}

/**
 * Returns a function that gives a transition's guards. In other formats one name is one guard, so those that only look
 * alike, such as the `yes` of two choices, go by the full names that a step knows them by.
 */
export function distinctGuards(
  { guards: declared }: Machine,
  { states }: Chart,
): (transition: ChartTransition) => NamedGuard[] {
  const uses = states.flatMap(transitionsOf).flatMap(({ guards, place }) => guards.map((name) => ({ name, place })));
  const shared = new Set<string>();
  for (const [name, own] of groupBy(uses, (use) => use.name))
    if (!declared.get(name)?.condition && own.some(({ place }) => place !== own[0]?.place)) shared.add(name);
  return ({ guards, place, condition }) =>
    guards.map((name) => ({
      name: shared.has(name) ? fullGuardName(name, place) : name,
      guard: condition?.name === name ? condition : declared.get(name),
    }));
}
