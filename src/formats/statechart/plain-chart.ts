import type { TypeDefinition } from "../../model/bundle.ts";
import type { Arguments, Expression, VariableLeaf } from "../../model/code/tree.ts";
import type { Value } from "../../model/values.ts";
import type { Semantics } from "../../statechart/semantics.ts";

// A machine in the terms that SCXML and XState share: no priority, choice, fork or join, and one initial transition
// and one history default. A state's transitions stand in the order in which they are tried.

export type StateLeaf = Extract<Expression, { op: "state" }>;

/** In its code no expression is opaque, a `guard` leaf is only a name, and a leaf's `part` is the path from the top. */
export interface PlainChart {
  /** Holds the top states. */
  root: PlainState;
  variables: PlainVariable[];
  /** It has variables, or code that does more than test states and raise events without data. */
  hasData: boolean;
  stateOf(leaf: StateLeaf): PlainState;
}

/** A timer of a state, where the format has those. The transitions that it fires have its `event`. */
export interface PlainTimer {
  event: string;
  milliseconds: number;
}

export interface PlainVariable {
  leaf: VariableLeaf;
  value: Value;
}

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
  timers: PlainTimer[];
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
  guard?: { name: string; condition?: Expression };
  /** It does not leave its source, and all its targets lie within that. */
  isInternal: boolean;
  actions: PlainAction[];
}

export interface PlainAction {
  /** Absent where the statements say all that there is to say. */
  name?: string;
  statements: PlainStatement[];
  /** It runs even if an action before it has failed. */
  startsBlock?: boolean;
}

export type PlainStatement =
  | { op: "assign"; target: VariableLeaf; value: Expression }
  /** No other `let` of the model has this name. */
  | { op: "let"; name: string; value: Expression }
  /** `send` puts the event in the machine's own external queue. */
  | { op: "raise" | "send"; event: string; data: Arguments; later?: { milliseconds: number; id?: string } }
  | { op: "cancel"; id: string }
  | { op: "if"; condition: Expression; then: PlainStatement[]; otherwise: PlainStatement[] }
  | { op: "fail"; message: string };

/** The statements and all inside them. */
export function plainStatementsIn(statements: readonly PlainStatement[]): PlainStatement[] {
  return statements.flatMap((each) =>
    each.op === "if" ? [each, ...plainStatementsIn([...each.then, ...each.otherwise])] : each,
  );
}

export function isBareRaise(statement: PlainStatement): statement is PlainStatement & { op: "raise"; event: string } {
  return statement.op === "raise" && statement.data.length === 0;
}

/** Whether it needs no data model. */
export function isWithoutData(statement: PlainStatement): boolean {
  if (statement.op === "send") return statement.later !== undefined && statement.data.length === 0;
  return statement.op === "cancel" || isBareRaise(statement);
}

/** All that these states run, with their transitions. */
export function actionsIn(states: readonly PlainState[]): PlainAction[] {
  return states.flatMap(({ entry, exit, initial, transitions }) => [
    ...entry,
    ...exit,
    ...(initial?.actions ?? []),
    ...transitions.flatMap(({ actions }) => actions),
  ]);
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
    timers: [],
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
