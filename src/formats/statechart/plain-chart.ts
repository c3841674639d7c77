import type { TypeDefinition } from "../../model/bundle.ts";
import type { Expression } from "../../model/code/tree.ts";
import type { StateNode } from "../../model/machine.ts";
import type { Semantics } from "../../statechart/semantics.ts";

// A machine in the terms that SCXML and XState share: no priority, choice, fork or join, and one initial transition
// and one history default. A state's transitions stand in the order in which they are tried.

export interface PlainState {
  name: string;
  doc?: string;
  kind: "state" | "parallel" | "final" | "history";
  isDeep: boolean;
  /** It stands for the machine itself. */
  isMachine: boolean;
  parent?: PlainState;
  children: PlainState[];
  /** A compound state's initial transition, or a history state's default. */
  initial?: PlainTransition;
  transitions: PlainTransition[];
  entry: PlainAction[];
  exit: PlainAction[];
  invokes: NonNullable<TypeDefinition["states"][number]["invokes"]>;
}

export interface PlainTransition {
  /** A state stands for the event that it raises when it ends. */
  events: (string | PlainState)[];
  /** How the machine that it comes from matches those. */
  matching: Semantics["matching"];
  targets: PlainState[];
  guard?: { name: string; condition?: Expression; stateOf(node: StateNode): PlainState };
  /** It does not leave its source, and all its targets lie within that. */
  isInternal: boolean;
  actions: PlainAction[];
}

export interface PlainAction {
  /** Absent for one that only raises. */
  name?: string;
  raises: string[];
}

export function newState(name: string, kind: PlainState["kind"], parent?: PlainState): PlainState {
  const state = {
    name,
    kind,
    isDeep: false,
    isMachine: false,
    parent,
    children: [],
    transitions: [],
    entry: [],
    exit: [],
    invokes: [],
  };
  parent?.children.push(state);
  return state;
}

export function newTransition(targets: PlainState[], actions: PlainAction[] = []): PlainTransition {
  return { events: [], matching: "exact", targets, isInternal: false, actions };
}

/** Adds a state that is left at once, by the first of these transitions whose guard holds. Returns the way into it. */
export function throughNewState(parent: PlainState, ways: PlainTransition[]): PlainTransition {
  const state = newState("start", "state", parent);
  state.transitions = ways;
  return newTransition([state]);
}

/** The states inside this one, each before those inside it. */
export function statesBelow({ children }: PlainState): PlainState[] {
  return children.flatMap((child) => [child, ...statesBelow(child)]);
}

/** Returns a function that gives each wanted name once, and numbers it from the second time on. */
export function uniqueNames(): (wanted: string) => string {
  const counts = new Map<string, number>();
  return (wanted) => {
    let name = wanted;
    while (counts.has(name)) {
      const count = (counts.get(wanted) ?? 1) + 1;
      counts.set(wanted, count);
      name = `${wanted}_${count}`;
    }
    counts.set(name, 1);
    return name;
  };
}
