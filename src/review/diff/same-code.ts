import { dequal } from "dequal";
import { RULE_KINDS, type TypeDefinition } from "../../model/bundle.ts";
import { parseExpression, parseStatements } from "../../model/code/parse.ts";
import { printExpression, printStatements } from "../../model/code/print.ts";
import { CodeFault } from "../../model/code/tokens.ts";
import { encodeType } from "../../model/encoding.ts";

// Code counts by what it says. Other spaces, brackets or comments are no change of behavior.

const CONDITION_KEYS = new Set<string>(["if", "holds_when", ...RULE_KINDS]);

/** The value under this key, in one spelling if it is code. */
export function meaningOf(key: string, value: unknown): unknown {
  if (typeof value !== "string") return value ?? null;
  try {
    if (key === "do") return printStatements(parseStatements(value));
    return CONDITION_KEYS.has(key) ? printExpression(parseExpression(value)) : value;
  } catch (thrown) {
    // A stored condition may be longer than today's limit.
    if (thrown instanceof CodeFault) return value;
    throw thrown;
  }
}

export function meansTheSame(key: string, a: unknown, b: unknown): boolean {
  return dequal(a, b) || dequal(meaningOf(key, a), meaningOf(key, b));
}

export function isSameType(a: TypeDefinition, b: TypeDefinition): boolean {
  const [first, second] = [a, b].map(encodeType) as [string, string];
  return first === second || dequal(JSON.parse(first, meaningOf), JSON.parse(second, meaningOf));
}
