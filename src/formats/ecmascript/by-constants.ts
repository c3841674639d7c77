import { type Expression, type Name, nodesOf, type Send, type Statement } from "../../model/code/tree.ts";
import { required } from "../../model/collections.ts";
import type { Value } from "../../model/values.ts";
import {
  and,
  choice,
  constant,
  isComputed,
  isStorable,
  literal,
  type Meaning,
  operation,
  type Term,
} from "./meaning.ts";
import { binary, MATH_FUNCTIONS, numeric } from "./operators.ts";
import { branch, type Slot } from "./slots.ts";

// A delay, and the data of a delayed item, must be constants. Code that reads variables which only ever hold a few
// constants can be spelled out: once for each of their values.

export type SlotAt = (names: readonly string[]) => Slot | undefined;
type Values = ReadonlyMap<Slot, Value>;

/** Each way is a timer of its own. */
const MOST_WAYS = 8;

/** The term as a choice among constants, or else as it is. */
export function byConstants(term: Term, slotAt: SlotAt): Meaning {
  if (!isComputed(term)) return term;
  const ways = waysOf([term.expression], slotAt).map((values) => ({
    values,
    value: valueWith(term.expression, values, slotAt),
  }));
  const last = ways.at(-1);
  if (!last || ways.some(({ value }) => value === undefined)) return term;
  return ways
    .slice(0, -1)
    .reduceRight<Meaning>(
      (others, { values, value }) => choice(testFor(values, [term.expression], slotAt), constant(value), others),
      constant(last.value),
    );
}

/** The statements that send this with constant data, as far as that can be done. */
export function withConstantData(send: Send, slotAt: SlotAt): Statement[] {
  const known = send.data.flatMap(([, value]) => (waysOf([value], slotAt).length > 0 ? [value] : []));
  const sendWith = (values: Values): Statement => ({
    ...send,
    data: send.data.map(([field, expression]) => {
      const value = valueWith(expression, values, slotAt);
      return [field, value === undefined ? expression : literal(value)];
    }),
  });
  const ways = waysOf(known, slotAt);
  const last = ways.pop();
  if (!last) return [send];
  return ways.reduceRight(
    (others, values) => branch(testFor(values, known, slotAt), [sendWith(values)], others),
    [sendWith(last)],
  );
}

/** Nothing unless it is the same in every run. */
export function fixedValueOf(expression: Expression, slotAt: SlotAt): Value | undefined {
  const [first, ...others] = waysOf([expression], slotAt).map((values) => valueWith(expression, values, slotAt));
  const mayReadNull = namesIn([expression]).some(({ names }) => slotAt(names)?.mayBeAbsent);
  return !mayReadNull && others.every((value) => value === first) ? first : undefined;
}

/** Each set of values that their variables can have. None if those are too many, or not known. */
function waysOf(expressions: readonly Expression[], slotAt: SlotAt): Values[] {
  let ways: Values[] = [new Map()];
  for (const slot of new Set(namesIn(expressions).map((name) => slotAt(name.names)))) {
    if (!slot?.holdsOnlyConstants || ways.length * slot.constants.size > MOST_WAYS) return [];
    ways = ways.flatMap((values) => Array.from(slot.constants, (value) => new Map([...values, [slot, value]])));
  }
  return ways;
}

/** It is made of the expressions' own leaves, since XState's reader may yet point those at a copy of the variable. */
function testFor(values: Values, expressions: readonly Expression[], slotAt: SlotAt): Expression | boolean {
  const leaves = new Map(namesIn(expressions).map((leaf) => [slotAt(leaf.names), leaf]));
  const open = [...values].filter(([slot]) => slot.constants.size > 1);
  return and(...open.map(([slot, value]) => operation("==", required(leaves, slot), literal(value))));
}

function namesIn(expressions: readonly Expression[]): Name[] {
  return expressions.flatMap(nodesOf).filter((node) => node.op === "name");
}

function valueWith(expression: Expression, values: Values, slotAt: SlotAt): Value | undefined {
  if (expression.op === "literal") return expression.value;
  if (expression.op === "name") return values.get(slotAt(expression.names) as Slot);
  if (!("operands" in expression)) return undefined;
  const { op } = expression;
  const operands = expression.operands.map((operand) => valueWith(operand, values, slotAt));
  if (operands.includes(undefined)) return undefined;
  if (op === "not") return !operands[0];
  if (op === "and" || op === "or") return op === "and" ? operands.every(Boolean) : operands.some(Boolean);
  const terms = operands.map(constant);
  const [left = constant(undefined), right = left] = terms;
  const math = op === "negate" ? op : MATH_FUNCTIONS.find((each) => each === op);
  const result = math ? numeric(math, terms, "") : binary(op === "==" || op === "!=" ? `${op}=` : op, left, right, "");
  return result?.sort === "constant" && isStorable(result.value) ? result.value : undefined;
}
