import { ELSE_GUARD, INLINE_GUARD } from "../model/bundle.ts";
import { printExpression } from "../model/code/print.ts";
import { groupBy } from "../model/collections.ts";
import type { Machine, StateNode, Transition } from "../model/machine.ts";
import { namePath, shownName } from "../model/namespace.ts";
import { withoutCauses } from "../walker/walk-data.ts";

/** A transition in the words that tables and lists use. What it lacks is empty. */
export interface TransitionWords {
  from: string;
  event: string;
  guard: string;
  effect: string;
  to: string;
}

const namesakes = new WeakMap<Machine, Map<string, StateNode[]>>();

/** The name that views show, or the dotted names from the top where another state is shown alike. */
export function stateName(machine: Machine, state: StateNode): string {
  const byName = namesakes.get(machine) ?? groupBy(machine.states, shownName);
  namesakes.set(machine, byName);
  return byName.get(shownName(state))?.length === 1 ? shownName(state) : namePath(state).join(".");
}

/** A guard that has no name says more by its condition, if that is known. */
function guardWords({ guard = "", condition }: Transition): string {
  const inline = guard === INLINE_GUARD ? condition?.condition?.tree : undefined;
  return inline && inline.op !== "opaque" ? printExpression(withoutCauses(inline)) : guard;
}

export function transitionWords(machine: Machine, transition: Transition): TransitionWords {
  const { from, events, isElse, effects, targets } = transition;
  return {
    from: stateName(machine, from),
    event: events.join(", "),
    guard: isElse ? ELSE_GUARD : guardWords(transition),
    effect: effects.map(shownName).join(", "),
    to: targets.map((target) => stateName(machine, target)).join(", "),
  };
}
