import type { TypeDefinition } from "../model/bundle.ts";
import { groupBy } from "../model/collections.ts";
import type { Machine, StateNode, Transition } from "../model/resolve-machine.ts";

/** A machine, indexed for running it. */
export interface Statechart {
  states: StateNode[];
  /** Where the machine starts. tg-model allows one initial state in a type, so that may be a nested one. */
  initial?: StateNode;
  /** Whether a state's transitions apply in the states inside it. */
  inherits: boolean;
  childrenOf(state: StateNode | undefined): StateNode[];
  leaving(state: StateNode): Transition[];
  entering(state: StateNode): Transition[];
}

export function buildStatechart({ states, transitions }: Machine, type: TypeDefinition): Statechart {
  const children = groupBy(states, (state) => state.parent);
  const leaving = groupBy(transitions, (transition) => transition.from);
  let entering: Map<StateNode, Transition[]> | undefined;
  const initials = states.filter((state) => state.definition.initial);
  return {
    states,
    initial: initials.find((state) => !state.parent) ?? (initials.length === 1 ? initials[0] : undefined),
    inherits: !type.no_inheritance,
    childrenOf: (state) => children.get(state) ?? [],
    leaving: (state) => leaving.get(state) ?? [],
    entering(state) {
      entering ??= groupBy(transitions, (transition) => transition.to);
      return entering.get(state) ?? [];
    },
  };
}

export function shownName({ definition }: StateNode): string {
  return definition.label ?? definition.name;
}

/** The state and all around it, innermost first. */
export function lineage(state: StateNode): StateNode[] {
  const states = [];
  for (let step: StateNode | undefined = state; step; step = step.parent) states.push(step);
  return states;
}

/** What entering a state also enters: all its regions, or its initial child. */
export function defaultChildren(chart: Statechart, state: StateNode): StateNode[] {
  const children = chart.childrenOf(state);
  return state.definition.is_parallel ? children : children.filter((child) => child.definition.initial);
}

/** A state that is passed through at once. */
export function isTransient({ definition: { kind } }: StateNode): boolean {
  return kind !== undefined && kind !== "final";
}
