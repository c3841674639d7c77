import { constant, fits, type Meaning, not, or, truthValue, unknown } from "../../ecmascript/meaning.ts";
import { binary, numeric, toNumber, typeOf } from "../../ecmascript/operators.ts";
import type { Flow } from "./flow.ts";
import { isNothingThere, SOME_LENGTH } from "./objects.ts";
import { type End, isObject, termOf, textOf, truthOf, UNDEFINED, type Value, whenEnd } from "./values.ts";

// The operators of `ecmascript/operators.ts`, for operands that may be objects too.

/** A text that is joined to itself again and again would fill the memory. */
const LONGEST_TEXT = 10_000;

export function operate(flow: Flow, sign: string, left: Value, right: Value, cause: string): Value {
  return flow.each(left, (first) =>
    flow.each(right, (second) => {
      const result = ofEnds(sign, first, second, cause) ?? unknown(cause);
      return fits(result) && (textOf(result)?.length ?? 0) <= LONGEST_TEXT ? result : unknown(cause);
    }),
  );
}

function ofEnds(sign: string, left: End, right: End, cause: string): Meaning | undefined {
  const [object, other] = isObject(left) ? [left, right] : [right, left];
  if (/^[=!]==?$/.test(sign) && isObject(object) && isNothingThere(other)) {
    const absent = termOf(other, cause);
    if (object.sort !== "stored") return constant(sign.startsWith("!"));
    object.holder.testFor(sign.length === 3 && absent.sort === "constant" && absent.value === null ? null : undefined);
    return object.loose ? binary(sign, object.loose, absent, cause) : constant(sign.startsWith("!"));
  }
  return ofLength(sign, left, right) ?? binary(sign, termOf(left, cause), termOf(right, cause), cause);
}

/** The length of a text that is not empty is at least 1, which decides `> 0`, `=== 0` and `>= 1`. */
function ofLength(sign: string, left: End, right: End): Meaning | undefined {
  if (left !== SOME_LENGTH || right.sort !== "constant" || typeof right.value !== "number") return undefined;
  const isDecided = /^(<|>=)$/.test(sign) ? right.value <= 1 : /^([=!]==?|>|<=)$/.test(sign) && right.value < 1;
  return isDecided ? binary(sign, constant(1), right, "") : undefined;
}

export function isTrue(flow: Flow, value: Value): Value {
  return flow.each(value, (end) => truthValue(end === SOME_LENGTH || truthOf(end)));
}

export function includes(flow: Flow, items: readonly Value[], wanted: Value, cause: string): Value {
  const tests = items.map((item) => whenEnd(operate(flow, "===", wanted, item, cause), truthOf));
  return truthValue(or(...tests));
}

export function unary(flow: Flow, sign: string, operand: Value, cause: string): Value {
  if (sign === "!") return flow.each(isTrue(flow, operand), (end) => truthValue(not(whenEnd(end, truthOf))));
  return flow.each(operand, (end) => {
    if (sign === "void") return UNDEFINED;
    if (sign === "typeof") return typeOf(termOf(end, cause), cause);
    if (sign === "~") return unknown(cause);
    return ofNumbers(flow, sign === "-" ? "negate" : undefined, [end], cause);
  });
}

/** `Math.min` and its like. Without an operation, it converts its one operand. */
export function ofNumbers(
  flow: Flow,
  op: Parameters<typeof numeric>[0] | undefined,
  operands: readonly Value[],
  cause: string,
  ready: End[] = [],
): Value {
  const [next, ...rest] = operands;
  const terms = ready.map((end) => termOf(end, cause));
  if (!next) return op ? numeric(op, terms, cause) : (terms[0] ?? constant(0));
  const number = flow.each(next, (end) => toNumber(termOf(end, cause), cause));
  return flow.each(number, (end) => ofNumbers(flow, op, rest, cause, [...ready, end]));
}
