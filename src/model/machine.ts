import type { EventDefinition, RULE_KINDS, SemanticsName, TypeDefinition, Variable } from "./bundle.ts";
import type { Expression, Later, Statement } from "./code/tree.ts";
import type { Written } from "./code/written.ts";
import type { Path } from "./diagnostic.ts";
import type { FlowNode } from "./flow-graph.ts";
import type { StateNode } from "./state-node.ts";
import type { Delay, Window } from "./time.ts";

// A type's state machine with every name turned into a link. Lists keep the order of declaration.

export type { StateNode };

/** A guard is computed if it has a `condition`, opaque if it is `unread`, and else external. */
export interface Guard {
  name: string;
  at: Path;
  condition?: Written<Expression>;
  /** Why the code behind it is not known. */
  unread?: string;
  /** Why it may set and send anything. */
  unknownSends?: string;
  /** Its value where nobody says. By default, the transition's own assumption. */
  assumed?: boolean;
}

export interface Rule {
  kind: (typeof RULE_KINDS)[number];
  name: string;
  /** What stands under the key of its kind. */
  condition: Written<Expression>;
  /** Its `after` or `whenever`. */
  trigger?: Written<Expression>;
  until?: Written<Expression>;
  within?: Delay;
  /** Each as `part.event`. */
  given: string[];
  tolerates?: number;
  verifies: string[];
  doc?: string;
  at: Path;
}

/** It runs while a state is active, or from the start on with a period, or from when a statement sends with a delay. */
export interface DeclaredTimer extends Window {
  /** What the machine is offered when it fires, or what is then sent. */
  event: string;
  state?: StateNode;
  /** Its transitions have no event of their own. */
  isUnnamed?: boolean;
  /** Their own event, where the timer offers another in its place. */
  standsFor?: string;
  isPeriodic?: boolean;
  later?: Later;
  at: Path;
}

export interface Transition {
  from: StateNode;
  /** With none, no state is left or entered. */
  targets: StateNode[];
  /** Any one of them triggers it. With none, the transition is eventless. */
  events: string[];
  /** That of its `after`. Where it has no event of its own, `events` says when it fires. */
  timer?: DeclaredTimer;
  /** As it is shown: a guard's name, or the text of an `if`. */
  guard?: string;
  /** What that stands for, unless it is only a name. */
  condition?: Guard;
  /** It is taken only when no other transition of its state is. */
  isElse: boolean;
  /** It does not leave its source, if all its targets lie within that. */
  isInternal: boolean;
  effects: FlowNode[];
  definition: TypeDefinition["transitions"][number];
  at: Path;
  /** What tells it from its twins, which have the same ends and events. Empty if it has none. */
  twinWords: string[];
  /** An earlier transition looks just the same, so this one is not drawn. */
  isRepeat: boolean;
}

/** How a state is entered when no target lies inside it. */
export interface InitialTransition {
  /** Absent for the machine itself. */
  parent?: StateNode;
  targets: StateNode[];
  label?: string;
  guard?: string;
  condition?: Guard;
  effects: FlowNode[];
}

export interface Scenario {
  definition: TypeDefinition["scenarios"][number];
  initial?: StateNode;
  final?: StateNode;
}

export interface Machine {
  semantics: SemanticsName;
  /** The type says that a state's transitions do not apply in the states inside it. */
  noInheritance: boolean;
  states: StateNode[];
  /** Those of the states that are marked as initial come first. */
  initials: InitialTransition[];
  transitions: Transition[];
  scenarios: Scenario[];
  variables: Map<string, Variable>;
  /** By variable, its `computed`. */
  formulas: Map<string, Written<Expression>>;
  /** Those that are declared. */
  events: Map<string, EventDefinition>;
  /** Those that are declared, and those that stand for an action's `maybe`. */
  guards: Map<string, Guard>;
  /** The `condition` of each transition that has one. */
  transitionGuards: Guard[];
  actions: FlowNode[];
  /** By action, its `do`. */
  statements: Map<FlowNode, Written<Statement[]>>;
  rules: Rule[];
  timers: DeclaredTimer[];
  /** The variables that are delays, and so never change. */
  delays: Set<string>;
}

/** An event as the model names it, also where a timer has offered it under a name of its own. */
export function namedEvent({ timers }: Machine, event: string): string {
  return timers.find((timer) => timer.event === event)?.standsFor ?? event;
}

/** The states at which a transition's arrows end. */
export function drawnTargets({ from, targets, isRepeat }: Transition): StateNode[] {
  if (isRepeat) return [];
  return targets.length > 0 ? targets : [from];
}

/** The machine's effects, and the actions in its states' `entry_actions` and `exit_actions`. */
export function actionsListedIn({ states, initials, transitions }: Machine): Set<FlowNode> {
  const actions = new Set<FlowNode>();
  for (const { effects } of [...initials, ...transitions]) for (const effect of effects) actions.add(effect);
  for (const { definition, entry, exit } of states) {
    for (const action of definition.entry_actions ? entry : []) actions.add(action);
    for (const action of definition.exit_actions ? exit : []) actions.add(action);
  }
  return actions;
}

/** Two states, of these or of those around them, that cannot be active together. */
export function findRivals<S extends { parent?: S }>(
  states: readonly S[],
  isParallel: (state: S) => boolean,
): [S, S] | undefined {
  const occupants = new Map<S | undefined, S>();
  for (const innermost of states) {
    for (let state: S | undefined = innermost; state; state = state.parent) {
      if (state.parent && isParallel(state.parent)) continue;
      const occupant: S = occupants.get(state.parent) ?? state;
      if (occupant !== state) return [occupant, state];
      occupants.set(state.parent, state);
    }
  }
  return undefined;
}
