import type { Expression, Operation } from "../../model/code/tree.ts";
import { kindOfValue, type Value, type ValueKind } from "../../model/values.ts";

// What an ECMAScript expression gives. Our expressions have no `undefined`, no `?:` and no conversions, so it is a
// tree of choices, at each of whose ends the kind of the value is known.

export interface Constant {
  sort: "constant";
  value: Value | undefined;
}

/** The value of one of our expressions, which is never null. One that is `open` is the world's, of any kind. */
export interface Computed {
  sort: ValueKind | "open";
  expression: Expression;
  /** At times it is opaque, and may then be of any other kind too. */
  isLoose?: boolean;
  /** Where it was read, if nothing has been done to it since. That learns from its use what the world gives. */
  slot?: {
    isOpen: boolean;
    mayBeAbsent: boolean;
    expect(kind: ValueKind): void;
    testFor(absent: null | undefined): void;
  };
}

export type Term =
  | Constant
  | Computed
  /** `null` or `undefined`. */
  | { sort: "nullish" }
  /** Of an object it is known that it is truthy, and is not null. */
  | { sort: "unknown"; cause: string; isObject?: boolean };

export type Meaning =
  Term | { sort: "throws"; message: string } | { sort: "choice"; test: Expression; yes: Meaning; no: Meaning };

/** A condition, which may be known before any run. */
export type Test = Expression | boolean;

export const constant = (value: Value | undefined): Constant => ({ sort: "constant", value });
export const unknown = (cause: string): Term => ({ sort: "unknown", cause });
export const throws = (message: string): Meaning => ({ sort: "throws", message });
export const literal = (value: Value): Expression => ({ op: "literal", value });
export const operation = (op: Operation["op"], ...operands: Expression[]): Expression => ({ op, operands });

/** What code gives that cannot be read: any value, or an exception. */
export function unreadable(cause: string): Meaning {
  return choice({ op: "opaque", cause }, unknown(cause), throws("the code throws"));
}

export function truthValue(test: Test): Term {
  return typeof test === "boolean" ? constant(test) : { sort: "boolean", expression: test };
}

export function asExpression(test: Test): Expression {
  return typeof test === "boolean" ? literal(test) : test;
}

export function not(test: Test): Test {
  if (typeof test === "boolean") return !test;
  if (test.op === "not") return test.operands[0] as Expression;
  if (test.op === "==" || test.op === "!=") return { ...test, op: test.op === "==" ? "!=" : "==" };
  return operation("not", test);
}

export const and = (...tests: Test[]): Test => join("and", tests);
export const or = (...tests: Test[]): Test => join("or", tests);

function join(op: "and" | "or", tests: Test[]): Test {
  const deciding = op === "or";
  if (tests.includes(deciding)) return deciding;
  const operands = tests.flatMap((test) => (typeof test === "boolean" ? [] : test.op === op ? test.operands : test));
  // Two opaque answers in a row leave no more open than one.
  const kept = operands.filter((each, index) => each.op !== "opaque" || operands[index - 1]?.op !== "opaque");
  return kept.length > 1 ? { op, operands: kept } : (kept[0] ?? !deciding);
}

/** `test ? yes : no` */
function either(test: Expression, yes: Test, no: Test): Test {
  if (yes === no) return yes;
  if (yes === true) return or(test, no);
  if (no === true) return or(not(test), yes);
  return or(and(test, yes), and(not(test), no));
}

export function choice(test: Test, yes: Meaning, no: Meaning): Meaning {
  if (typeof test === "boolean") return test ? yes : no;
  const ifSo = asTest(yes);
  const ifNot = asTest(no);
  if (ifSo === undefined || ifNot === undefined) return { sort: "choice", test, yes, no };
  return truthValue(either(test, ifSo, ifNot));
}

function asTest(meaning: Meaning): Test | undefined {
  if (meaning.sort === "constant") return typeof meaning.value === "boolean" ? meaning.value : undefined;
  return meaning.sort === "boolean" && !meaning.isLoose ? meaning.expression : undefined;
}

/** Goes on from each value that it can give. An exception stays one. */
export function onEach(meaning: Meaning, next: (term: Term) => Meaning): Meaning {
  if (meaning.sort === "choice") return choice(meaning.test, onEach(meaning.yes, next), onEach(meaning.no, next));
  return meaning.sort === "throws" ? meaning : next(meaning);
}

/** When it ends in a value that passes the test. */
export function when(meaning: Meaning, test: (term: Term) => Test, ifThrown = false): Test {
  if (meaning.sort === "throws") return ifThrown;
  if (meaning.sort !== "choice") return test(meaning);
  return either(meaning.test, when(meaning.yes, test, ifThrown), when(meaning.no, test, ifThrown));
}

export function whenThrown(meaning: Meaning): Test {
  return when(meaning, () => false, true);
}

/** Ours have no infinity, no NaN and no half of a surrogate pair. */
export function isStorable(value: Value | undefined): boolean {
  return typeof value === "string" ? value.isWellFormed() : Number.isFinite(Number(value ?? 0));
}

export function isComputed(term: Term): term is Computed {
  return "expression" in term;
}

export function kindOfTerm(term: Term): ValueKind | undefined {
  if (term.sort === "constant") return kindOfValue(term.value);
  return isComputed(term) && term.sort !== "open" ? term.sort : undefined;
}

/** A term that has a kind, or is open, as one of our expressions. */
export function expressionOf(term: Constant | Computed): Expression {
  return term.sort === "constant" ? literal(term.value ?? null) : term.expression;
}

/** For a result that follows from the kinds of these terms alone. It does not hold while one of them is opaque. */
export function byKindOf(terms: readonly Term[], result: Meaning, cause: string): Meaning {
  const loose = terms.filter((term): term is Computed => isComputed(term) && term.isLoose === true);
  // Only an opaque value can differ from itself.
  return choice(or(...loose.map(({ expression }) => operation("!=", expression, expression))), unknown(cause), result);
}

const LARGEST = { nodes: 400, nesting: 30, ends: 24 };

/** Choices multiply, and repeat their operands. One that fits is printed well within the limits of our own code. */
export function fits(meaning: Meaning): boolean {
  let nodes = 0;
  let ends = 0;
  const isSmall = (expression: Expression, depth: number): boolean =>
    ++nodes <= LARGEST.nodes &&
    depth <= LARGEST.nesting &&
    (!("operands" in expression) || expression.operands.every((operand) => isSmall(operand, depth + 1)));
  const visit = (each: Meaning): boolean =>
    each.sort === "choice"
      ? isSmall(each.test, 0) && visit(each.yes) && visit(each.no)
      : ++ends <= LARGEST.ends && (!("expression" in each) || isSmall(each.expression, 0));
  return visit(meaning);
}
