import type { Machine, Transition } from "../../model/machine.ts";
import { type Chart, transitionsOf } from "../../statechart/chart.ts";

/** The transitions that an agent never takes by itself, such as a manual one. Its chart does not have them. */
export function neverTaken({ transitions }: Machine, { states, semantics }: Chart): Transition[] {
  if (semantics.precedence !== "agent") return [];
  const taken = new Set(states.flatMap(transitionsOf).map(({ written }) => written));
  return transitions.filter((transition) => !taken.has(transition));
}
