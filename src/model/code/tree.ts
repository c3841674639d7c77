import type { Variable } from "../bundle.ts";
import type { StateNode } from "../state-node.ts";
import type { Value, ValueKind } from "../values.ts";

// The one tree of every condition and statement. `parse.ts` makes it with `name` leaves, and `bind.ts` replaces each
// of those by what it names. A leaf's `part` is the path from the part whose code it is.

export const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="] as const;
export const ARITHMETIC = ["+", "-", "*", "/", "%"] as const;
export const UNARY_FUNCTIONS = ["abs", "floor", "ceil", "sqrt"] as const;
export const FUNCTIONS = [...UNARY_FUNCTIONS, "min", "max"] as const;
export type Comparison = (typeof COMPARISONS)[number];
export type Arithmetic = (typeof ARITHMETIC)[number];

/** Offsets in the text. A tree that was not parsed has none. */
export interface Span {
  at?: number;
  end?: number;
}

export interface Name extends Span {
  op: "name";
  names: string[];
  /** One name in double quotes, which is a text unless only a state or a part fits there. */
  isQuoted?: boolean;
  /** The KIND of `event(KIND).FIELD`. */
  staged?: string;
}

export interface VariableLeaf extends Span {
  op: "variable";
  part: string[];
  variable: Variable;
}

export interface FieldLeaf extends Span {
  op: "field";
  /** Empty for data without fields. */
  name: string;
  kind?: ValueKind;
  /** The events whose data this can be. Absent if that can be any. */
  events?: readonly string[];
  /** It is the data of this event, which the part may be handling further out, and not of the present one. */
  staged?: string;
}

export interface Operation extends Span {
  /** `in` names a state of the part's own, and `started` a part. Both are gone once their names are bound. */
  op: Comparison | Arithmetic | (typeof FUNCTIONS)[number] | "negate" | "not" | "and" | "or" | "if" | "in" | "started";
  operands: Expression[];
}

export type Expression =
  | Name
  | VariableLeaf
  | FieldLeaf
  | Operation
  | (Span & { op: "literal"; value: Value })
  | (Span & { op: "local"; name: string; kind?: ValueKind })
  /** True while the part is in the state, or in one inside it. */
  | (Span & { op: "state"; part: string[]; state: StateNode })
  | (Span & { op: "guard"; name: string })
  /** The result of code that cannot be read. A guard with `unknown_sends` may also set and send anything. */
  | (Span & { op: "opaque"; cause: string; mayDoAnything?: boolean })
  /** It gives no value: to work it out fails. */
  | (Span & { op: "fail"; message: string });

/** What `started(PART)` is bound to. tg-model gives a part its first state only with its first event. */
export const STARTED: Variable = { name: "started()", initial: false };

/** Each `send … to` of an action sets this, as if by `let`. */
export const OUTCOME = "outcome()";

/** The same for a `send … via`, which has one for each connection, counted from 1. */
export function outcomeAt(connection: number): string {
  return `outcome(${connection})`;
}

export function isOutcome(local: string): boolean {
  return /^outcome\(\d*\)$/.test(local);
}

/** An event's data. The empty name stands for data without fields. */
export type Arguments = [field: string, value: Expression][];

export interface Send extends Span {
  op: "send";
  kind: string;
  data: Arguments;
  /** The part whose port it is, or with `isDirect` the receiver. */
  part: string[];
  /** Without one, the item is sent on all. */
  port?: string;
  isDirect?: boolean;
  /** Another action, which this one runs, is the one that sends. */
  via?: string;
  later?: Later;
  /** Once a `send` with a delay is bound, `data` keeps only constants. This has all, for the writers. */
  fullData?: Arguments;
}

/** When a `send … after` happens, and the name by which `cancel` can stop that. */
export interface Later {
  delay: string;
  id?: string;
  /** It takes its name from any item that is still on its way, so that `cancel` no longer stops that one. */
  takesId?: boolean;
}

export type Statement =
  | Send
  | (Span & { op: "assign"; target: Name | VariableLeaf; value: Expression })
  | (Span & { op: "let"; name: string; value: Expression })
  | (Span & { op: "raise"; event: string; data: Arguments })
  | (Span & { op: "if"; condition: Expression; then: Statement[]; otherwise: Statement[] })
  /** Without a message, it passes on the failure that `catch` has caught. */
  | (Span & { op: "fail"; message?: string })
  | (Span & { op: "try"; body: Statement[]; handler: Statement[] })
  | (Span & { op: "cancel"; id: string })
  /** It puts a part into a state. Once it is bound, `target` is the test of that state. */
  | (Span & { op: "enter"; target: Expression })
  /** Code that cannot be read, and that may set, raise and send anything. */
  | (Span & { op: "opaque"; cause: string })
  /** It runs once the machine is at rest, and each item that it sends is delivered before it goes on. */
  | (Span & { op: "at-rest"; body: Statement[] })
  /** Only inside `at-rest`. */
  | (Span & { op: "while"; condition: Expression; body: Statement[] });

export function isComparison(op: string): op is Comparison {
  return (COMPARISONS as readonly string[]).includes(op);
}

export function isArithmetic(op: string): op is Arithmetic {
  return (ARITHMETIC as readonly string[]).includes(op);
}

export function isUnaryFunction(op: string): op is (typeof UNARY_FUNCTIONS)[number] {
  return (UNARY_FUNCTIONS as readonly string[]).includes(op);
}

/** `a and b`, or just `a`. */
export function joined(op: "and" | "or", operands: Expression[]): Expression {
  return operands.length === 1 && operands[0] ? operands[0] : { op, operands };
}

/** The expression and all inside it. Its leaves are what it reads. */
export function nodesOf(expression: Expression): Expression[] {
  const nodes = [expression];
  for (const node of nodes) if ("operands" in node) for (const operand of node.operands) nodes.push(operand);
  return nodes;
}

/** The statements and all inside them, in the order of the text. Those that assign are what they write. */
export function statementsIn(statements: readonly Statement[]): Statement[] {
  return statements.flatMap((statement) => [statement, ...statementsIn(blocksOf(statement).flat())]);
}

export function blocksOf(statement: Statement): Statement[][] {
  if (statement.op === "if") return [statement.then, statement.otherwise];
  if (statement.op === "try") return [statement.body, statement.handler];
  return "body" in statement ? [statement.body] : [];
}

/** The expressions that a statement computes itself, without those of the statements inside it. */
export function expressionsOf(statement: Statement): Expression[] {
  if ("value" in statement) return [statement.value];
  if ("data" in statement) return statement.data.map(([, value]) => value);
  return "condition" in statement ? [statement.condition] : [];
}

export function sendsIn(statements: readonly Statement[]): Send[] {
  return statementsIn(statements).filter((statement) => statement.op === "send");
}

/** To set a variable to something opaque only says that it may have changed. */
export function alwaysAssigns(statements: readonly Statement[]): boolean {
  return statements.some((each) =>
    each.op === "if"
      ? alwaysAssigns(each.then) && alwaysAssigns(each.otherwise)
      : each.op === "assign" && each.value.op !== "opaque",
  );
}
