import { parseExpression } from "../../model/code/parse.ts";
import { CodeFault } from "../../model/code/tokens.ts";
import { type Comparison, type Expression, isComparison } from "../../model/code/tree.ts";
import { isMapping } from "../../model/fields.ts";
import { type Value, valueSchema } from "../../model/values.ts";
import { enclosedText, guardValue, onlyEntry } from "./guard-text.ts";

/** What a guard asks of one key of the context. */
export type KeyTest =
  | { op: Comparison; key: string; value: Value }
  | { op: "contains"; key: string; value: string }
  | { op: "exists" | "truthy"; key: string };

/** A guard of any form, as tests of the context. */
export type GuardTest =
  KeyTest | { op: "and" | "or" | "not"; operands: GuardTest[] } | { op: "constant"; value: boolean } | { op: "unread" };

const UNREAD: GuardTest = { op: "unread" };
const COMPARISONS = new Map<string, Comparison>(
  Object.entries({ eq: "==", neq: "!=", gt: ">", gte: ">=", lt: "<", lte: "<=" } as const),
);
const MIRRORED: Record<Comparison, Comparison> = { "==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

export function guardTest(guard: unknown): GuardTest {
  const value = guardValue(guard);
  if (value !== undefined) return { op: "constant", value };
  if (typeof guard === "string") return templateTest(guard);
  const [form, terms] = onlyEntry(guard) ?? [];
  if (Array.isArray(terms)) return { op: form === "any" ? "or" : "and", operands: terms.map(guardTest) };
  if (!isMapping(terms)) return UNREAD;
  return { op: "and", operands: Object.entries(terms).map(([key, matcher]) => matcherTest(key, matcher)) };
}

export function keyTestsIn(test: GuardTest): KeyTest[] {
  if ("operands" in test) return test.operands.flatMap(keyTestsIn);
  return "key" in test ? [test] : [];
}

function matcherTest(key: string, matcher: unknown): GuardTest {
  const [form = "", operand] = onlyEntry(matcher) ?? [];
  const exists: GuardTest = { op: "exists", key };
  if (form === "exists" && typeof operand === "boolean") return operand ? exists : { op: "not", operands: [exists] };
  if (form === "contains" && typeof operand === "string") return { op: form, key, value: operand };
  if (form === "in" && Array.isArray(operand))
    return { op: "or", operands: operand.map((value) => comparisonTest("==", key, value)) };
  const op = COMPARISONS.get(form);
  return op ? comparisonTest(op, key, operand) : comparisonTest("==", key, matcher);
}

function comparisonTest(op: Comparison, key: string, operand: unknown): GuardTest {
  const { success, data: value } = valueSchema.safeParse(operand);
  const fits = success && (op === "==" || op === "!=" || typeof value === "number");
  return fits ? { op, key, value } : UNREAD;
}

/** What stands in the braces is spelled as our own conditions are. */
function templateTest(template: string): GuardTest {
  const text = enclosedText(template);
  try {
    return text === undefined ? UNREAD : expressionTest(parseExpression(text));
  } catch (thrown) {
    if (thrown instanceof CodeFault) return UNREAD;
    throw thrown;
  }
}

function expressionTest(expression: Expression): GuardTest {
  const { op } = expression;
  const key = keyOf(expression);
  const constant = constantOf(expression);
  if (key !== undefined) return { op: "truthy", key };
  if (typeof constant === "boolean") return { op: "constant", value: constant };
  if (!("operands" in expression)) return UNREAD;
  if (op === "and" || op === "or" || op === "not") return { op, operands: expression.operands.map(expressionTest) };
  if (!isComparison(op)) return UNREAD;
  const [left, right] = expression.operands as [Expression, Expression];
  const leftKey = keyOf(left);
  const rightKey = keyOf(right);
  if (leftKey !== undefined) return comparisonTest(op, leftKey, constantOf(right));
  return rightKey === undefined ? UNREAD : comparisonTest(MIRRORED[op], rightKey, constantOf(left));
}

function keyOf(expression: Expression): string | undefined {
  const [first, ...rest] = expression.op === "name" ? expression.names : [];
  return first === "context" && rest.length > 0 ? rest.join(".") : undefined;
}

function constantOf(expression: Expression): Value | undefined {
  if (expression.op === "literal") return expression.value;
  if (expression.op !== "name") return undefined;
  const name = expression.names.join(".");
  if (expression.isQuoted) return name;
  if (/^(true|false)$/i.test(name)) return /^t/i.test(name);
  return /^(null|none)$/i.test(name) ? null : undefined;
}
