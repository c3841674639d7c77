import { type Arithmetic, type Comparison, type Expression, isUnaryFunction } from "../../model/code/tree.ts";
import type { Value, ValueKind } from "../../model/values.ts";
import {
  and,
  byKindOf,
  type Computed,
  type Constant,
  choice,
  constant,
  expressionOf,
  isComputed,
  isStorable,
  kindOfTerm,
  literal,
  type Meaning,
  not,
  onEach,
  operation,
  type Term,
  type Test,
  truthValue,
  unknown,
} from "./meaning.ts";

// ECMAScript's operators. Each gives exactly what the language gives, or else a value that is unknown for `cause`.

type Known = Constant | Computed;
type Ordering = Exclude<Comparison, "==" | "!=">;

/** For constants. They are applied to values of any kind, so that ECMAScript itself converts them. */
const NATIVE: Record<Arithmetic | Ordering, (left: number, right: number) => Value> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

const FALSY = { boolean: false, number: 0, text: "" };
const TYPE_NAMES = { boolean: "boolean", number: "number", text: "string" };

export function isTruthy(term: Term): Test {
  if (term.sort === "constant") return Boolean(term.value);
  if (term.sort === "unknown") return term.isObject === true || { op: "opaque", cause: term.cause };
  if (term.sort === "nullish") return false;
  if (term.sort === "boolean") return term.expression;
  const falsy = term.sort === "open" ? Object.values(FALSY) : [FALSY[term.sort]];
  return and(...falsy.map((value) => operation("!=", term.expression, literal(value))));
}

export function isNullish(term: Term): boolean {
  return term.sort === "nullish" || (term.sort === "constant" && (term.value ?? null) === null);
}

export function typeOf(term: Term, cause: string): Meaning {
  if (term.sort === "constant") return constant(typeof term.value);
  // Code that asks for the kind of the world's value is ready for more than one.
  if (!isComputed(term) || term.sort === "open" || term.slot?.isOpen) return unknown(cause);
  return byKindOf([term], constant(TYPE_NAMES[term.sort]), cause);
}

/** Nothing for an operator that we do not know. */
export function binary(sign: string, left: Term, right: Term, cause: string): Meaning | undefined {
  if (/^[=!]==?$/.test(sign)) {
    const equal = equals(left, right, sign.length === 3, cause);
    return sign.startsWith("=") ? equal : onEach(equal, (term) => truthValue(not(isTruthy(term))));
  }
  if (!Object.hasOwn(NATIVE, sign)) return undefined;
  const op = sign as keyof typeof NATIVE;
  if (left.sort === "constant" && right.sort === "constant")
    return constant(NATIVE[op](left.value as number, right.value as number));
  const texts = [left, right].filter((term) => kindOfTerm(term) === "text" || term.sort === "open");
  const isOfTexts = texts.some((term) => term.sort !== "open") && (op === "+" || (/[<>]/.test(op) && texts.length > 1));
  // Ours can neither join nor order texts.
  if (isOfTexts || left.sort === "unknown" || right.sort === "unknown") return unknownFrom([left, right], cause);
  return onEach(toNumber(left, cause), (first) =>
    onEach(toNumber(right, cause), (second) => ofNumbers(op, first, second, cause)),
  );
}

/** The first cause is the one to remove. */
function unknownFrom(terms: Term[], cause: string): Term {
  return unknown(terms.find((term) => term.sort === "unknown")?.cause ?? cause);
}

const isNotANumber = (term: Term): boolean => term.sort === "constant" && Number.isNaN(term.value);
const isLoose = (term: Term): boolean => isComputed(term) && term.isLoose === true;

const isSpellable = (term: Term): term is Known =>
  term.sort === "constant" ? isStorable(term.value) : isComputed(term);

/** The world is taken to give a value of the kind that the code expects. */
function expecting(term: Term, kind: ValueKind | undefined): Term {
  if (!isComputed(term) || !kind) return term;
  term.slot?.expect(kind);
  return term.sort === "open" ? { ...term, sort: kind } : term;
}

export function toNumber(given: Term, cause: string): Meaning {
  const term = expecting(given, "number");
  if (term.sort === "constant") return constant(Number(term.value));
  if (term.sort === "boolean") return byKindOf([term], choice(term.expression, constant(1), constant(0)), cause);
  return term.sort === "number" ? term : unknownFrom([term], cause);
}

function ofNumbers(op: keyof typeof NATIVE, left: Term, right: Term, cause: string): Meaning {
  const isOrdering = /[<>]/.test(op);
  if (left.sort === "constant" && right.sort === "constant")
    return constant(NATIVE[op](left.value as number, right.value as number));
  if (isOrdering && (isNotANumber(left) || isNotANumber(right))) return constant(false);
  if (!isSpellable(left) || !isSpellable(right)) return unknownFrom([left, right], cause);
  const expression = operation(op, expressionOf(left), expressionOf(right));
  if (isOrdering) return truthValue(expression);
  const result: Computed = { sort: "number", expression, isLoose: isLoose(left) || isLoose(right) };
  if (op !== "/" && op !== "%") return result;
  const isByZero = right.sort === "constant" ? right.value === 0 : operation("==", right.expression, literal(0));
  return choice(isByZero, unknown("a division by zero gives no finite number. Test the divisor first"), result);
}

function equals(first: Term, second: Term, isStrict: boolean, cause: string): Meaning {
  if (first.sort === "constant" && second.sort === "constant")
    // biome-ignore lint/suspicious/noDoubleEquals: this is the operator that the code has.
    return constant(isStrict ? first.value === second.value : first.value == second.value);
  const unknowns = [first, second].filter((term) => term.sort === "unknown");
  if (unknowns.length > 0)
    return unknowns[0]?.isObject && [first, second].some(isNullish) ? constant(false) : unknownFrom(unknowns, cause);
  if (isNullish(first) && isNullish(second)) return isStrict ? unknown(cause) : constant(true);
  // A text that stood on the left could be taken for the name of a part.
  const [one, other] = isComputed(first) ? [first, second] : [second, first];
  // `n == "2"` is a test of a number, and `n == "auto"` is none.
  const isOfNumber =
    !isStrict && one.sort === "number" && other.sort === "constant" && !Number.isNaN(Number(other.value));
  const left = isOfNumber ? one : expecting(one, kindOfTerm(other));
  const right = expecting(other, kindOfTerm(one));
  if (isComputed(left) && right.sort === "constant" && isNullish(right))
    left.slot?.testFor(isStrict && right.value === null ? null : undefined);
  if (isNullish(left) || isNullish(right) || (isStrict && kindOfTerm(left) !== kindOfTerm(right)))
    return byKindOf([left, right], constant(false), cause);
  if (kindOfTerm(left) !== kindOfTerm(right))
    return onEach(toNumber(left, cause), (a) => onEach(toNumber(right, cause), (b) => equals(a, b, true, cause)));
  if (isNotANumber(right)) return constant(false);
  if (!isSpellable(left) || !isSpellable(right)) return unknown(cause);
  return truthValue(operation("==", expressionOf(left), expressionOf(right)));
}

/** `Math.floor`, `Math.ceil` and `Math.trunc` of a term that is a number. */
export function rounded(how: "floor" | "ceil" | "trunc", term: Term, cause: string): Meaning {
  if (term.sort === "constant") return constant(Math[how](Number(term.value)));
  if (!isComputed(term)) return unknownFrom([term], cause);
  const number = (expression: Expression): Term => ({ sort: "number", expression, isLoose: term.isLoose });
  const fraction = operation("%", term.expression, literal(1));
  const whole = operation("-", term.expression, fraction);
  if (how === "trunc") return number(whole);
  const goesOn = operation(how === "floor" ? "<" : ">", fraction, literal(0));
  return choice(goesOn, number(operation(how === "floor" ? "-" : "+", whole, literal(1))), number(whole));
}

/** `Math.pow` of terms that are numbers. A product is the same only where nothing is rounded. */
export function power(base: Term, exponent: Term, cause: string): Meaning {
  const count = exponent.sort === "constant" ? Number(exponent.value) : undefined;
  if (base.sort === "constant" && count !== undefined) return constant(Number(base.value) ** count);
  if (!isComputed(base) || (count !== 2 && count !== 3)) return unknownFrom([base, exponent], cause);
  const { expression, isLoose } = base;
  const square = operation("*", expression, expression);
  const isWhole = operation("==", operation("%", expression, literal(1)), literal(0));
  const isExact = and(isWhole, operation("<", operation("abs", expression), literal(100_000)));
  const product = count === 2 ? square : operation("*", square, expression);
  return choice(isExact, { sort: "number", expression: product, isLoose }, unknown(cause));
}

/** Not `sqrt`, which gives NaN where ours fails. */
export const MATH_FUNCTIONS = ["abs", "floor", "ceil", "min", "max"] as const;

/** `-x`, and the functions of `Math`, of terms that are numbers. */
export function numeric(op: (typeof MATH_FUNCTIONS)[number] | "negate", terms: Term[], cause: string): Term {
  if (terms.every((term) => term.sort === "constant")) {
    const [first = Number.NaN, ...others] = terms.map((term) => term.value as number);
    return constant(op === "negate" ? -first : isUnaryFunction(op) ? Math[op](first) : Math[op](first, ...others));
  }
  if (!terms.every(isSpellable)) return unknownFrom(terms, cause);
  return { sort: "number", expression: operation(op, ...terms.map(expressionOf)), isLoose: terms.some(isLoose) };
}
