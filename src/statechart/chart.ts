import type { StateKind } from "../model/bundle.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import type { Guard, StateNode, Transition } from "../model/machine.ts";
import type { Semantics } from "./semantics.ts";

// A machine compiled for running: what `compile` makes once, and `step` reads any number of times.

/** What a step without an event offers. No event has this name. */
export const NO_EVENT = "";

export interface ChartState {
  name: string;
  kind: StateKind;
  /** Absent for the root, and for a state that `compile` added. */
  node?: StateNode;
  parent?: ChartState;
  children: ChartState[];
  /** Its place in document order. The states inside it have the places after that, up to `last`. */
  order: number;
  last: number;
  isParallel: boolean;
  /** Its children of the kind `history`. */
  histories: ChartState[];
  /** Its initial transitions, or a history state's default ones. */
  defaults: ChartTransition[];
  /** Its other transitions by event, each list in the order in which it is tried. */
  on: Map<string, ChartTransition[]>;
  /** Transitions that are tried whatever the event: before those of `on`, and after them. */
  beforeAny: ChartTransition[];
  afterAny: ChartTransition[];
  /** For a join with several transitions into it, those. */
  joins: ChartTransition[];
  /** In a machine with a flat fork, the states of its level from which a transition leads to it. */
  before: ChartState[];
  /** For a fork in such a machine, its branches' states. What an earlier run has left in them is left when it fires. */
  restarts?(): ReadonlySet<ChartState>;
  /** The machine inside it has a final state to end in. */
  canEnd: boolean;
  /** Raised when that machine ends, or without one when the state is entered. Only those that some transition takes are listed. */
  doneEvents: string[];
  entry: FlowNode[];
  exit: FlowNode[];
}

export interface ChartTransition {
  source: ChartState;
  targets: ChartState[];
  events: string[];
  /** All of them must hold. */
  guards: string[];
  /** What the model says of the one of these that is its `guard` or its `if`. */
  condition?: Guard;
  /** Tells its guards from others of the same name. A step may then give each as `PLACE: GUARD` too. */
  place?: string;
  isElse: boolean;
  /** What its guards are taken to be where nobody says. */
  assumed: boolean;
  priority: number;
  isInternal: boolean;
  effects: FlowNode[];
  /** It does not fire while its target is among this many of the last targets. */
  cooldown: number;
  /** What the model writes beside an initial transition. */
  label?: string;
  /** The transition of the model. Absent for an initial transition, and for one that `compile` added. */
  written?: Transition;
}

export interface Chart {
  semantics: Semantics;
  /** Stands for the machine itself, and is in no configuration. */
  root: ChartState;
  /** The state that is marked `is_machine`. Once it has ended, nothing fires any more. */
  whole?: ChartState;
  /** In document order: each before those inside it, and siblings as they were declared. */
  states: ChartState[];
  stateOf(node: StateNode): ChartState;
  /** A fork leads to several states of one level, which are then active side by side. */
  hasFlatFork: boolean;
  hasHistory: boolean;
  longestCooldown: number;
  /** False only for an event that no transition would take. */
  hears(event: string): boolean;
  hasTransient: boolean;
  /** In document order, the states that may have a transition to try on the event. */
  takersOf(event: string): readonly ChartState[];
  /** A step is cut off after this many microsteps. */
  mostMicrosteps: number;
}

/** A state that is left in the step that enters it, if it can be. */
export function isTransient({ kind }: ChartState): boolean {
  return kind === "choice" || kind === "fork" || kind === "join";
}

/** The children that entering a parallel state enters. */
export function regionsOf({ children }: ChartState): ChartState[] {
  return children.filter(({ kind }) => kind === "state" || kind === "final");
}

/** Whether `inner` is `outer` or lies inside it. */
export function isWithin(inner: ChartState, outer: ChartState): boolean {
  return inner.order >= outer.order && inner.order <= outer.last;
}

/** The child of `outer` that is or holds `inner`, if `inner` lies inside it. */
export function childHolding(outer: ChartState, inner: ChartState): ChartState | undefined {
  let state: ChartState | undefined = inner;
  while (state && state.parent !== outer) state = state.parent;
  return state;
}

export function byOrder(a: ChartState, b: ChartState): number {
  return a.order - b.order;
}

/** A state's transitions, other than its `defaults`. One may be listed more than once. */
export function transitionsOf({ beforeAny, on, afterAny }: ChartState): ChartTransition[] {
  const transitions = [...beforeAny];
  // `flat` takes several times as long.
  for (const list of [...on.values(), afterAny]) for (const transition of list) transitions.push(transition);
  return transitions;
}

export function newState(name: string, kind: StateKind, node?: StateNode): ChartState {
  return {
    name,
    kind,
    node,
    parent: undefined,
    children: [],
    order: 0,
    last: 0,
    isParallel: false,
    histories: [],
    defaults: [],
    on: new Map(),
    beforeAny: [],
    afterAny: [],
    joins: [],
    before: [],
    restarts: undefined,
    canEnd: false,
    doneEvents: [],
    entry: [],
    exit: [],
  };
}

export function newTransition(
  source: ChartState,
  targets: ChartState[],
  more?: Partial<ChartTransition>,
): ChartTransition {
  return {
    source,
    targets,
    events: more?.events ?? [],
    guards: more?.guards ?? [],
    condition: more?.condition,
    place: more?.place,
    isElse: more?.isElse ?? false,
    assumed: more?.assumed ?? true,
    priority: more?.priority ?? 0,
    isInternal: more?.isInternal ?? false,
    effects: more?.effects ?? [],
    cooldown: more?.cooldown ?? 0,
    label: more?.label,
    written: more?.written,
  };
}

export function adopt(parent: ChartState, child: ChartState): void {
  child.parent = parent;
  parent.children.push(child);
  if (child.kind === "history") parent.histories.push(child);
}

/** Adds a state that the model does not have, which is passed through to `targets`. Returns its one transition. */
export function addStopover(parent: ChartState, name: string, targets: ChartState[]): ChartTransition {
  const stopover = newState(name, "choice");
  adopt(parent, stopover);
  return newTransition(stopover, targets);
}

/** Sorts transitions in the order in which the model declares them. */
export function asDeclared(a: ChartTransition, b: ChartTransition): number {
  return Number(a.written?.at.at(-1) ?? 0) - Number(b.written?.at.at(-1) ?? 0);
}
