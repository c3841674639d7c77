import { dequal } from "dequal";
import { RULE_KINDS, type TypeDefinition } from "../../model/bundle.ts";
import { parseExpression, parseStatements } from "../../model/code/parse.ts";
import { printExpression, printStatements } from "../../model/code/print.ts";
import { CodeFault } from "../../model/code/tokens.ts";
import { encodeType } from "../../model/encoding.ts";
import { readTime, showTime } from "../../model/time.ts";

// Code counts by what it says. Other spaces, brackets or comments are no change of behavior.

const CONDITION_KEYS = new Set<string>(["if", "holds_when", "computed", "after", "whenever", "until", ...RULE_KINDS]);
/** `after` is a condition in a rule, and a time in a transition. */
const TIME_KEYS = new Set(["after", "within", "every"]);
/** A cause names a place in the source, which moves whenever a line is added above it or its file is renamed. */
const CAUSE_KEYS = new Set(["opaque", "unknown_sends", "runtime_differs"]);
/** A text in quotes, with the word before it if that makes it a cause. */
const TEXT = /(?:\b(?:opaque\(|fail[( ]))?"(?:[^"\\]|\\.)*"/gs;
const PLACE = /[^\s"]*\.\w+:\d+/g;

export function isCodeKey(key: string): boolean {
  return key === "do" || CONDITION_KEYS.has(key) || TIME_KEYS.has(key);
}

function withoutPlaces(printed: string): string {
  return printed.replace(TEXT, (found) => (found.startsWith('"') ? found : found.replace(PLACE, "")));
}

/** The value under this key, in one spelling if it is code. */
export function meaningOf(key: string, value: unknown): unknown {
  if (typeof value !== "string") return value ?? null;
  if (CAUSE_KEYS.has(key)) return value.replace(PLACE, "");
  if (!isCodeKey(key)) return value;
  const micros = TIME_KEYS.has(key) && readTime(value);
  if (typeof micros === "number") return showTime(micros);
  try {
    return withoutPlaces(
      key === "do" ? printStatements(parseStatements(value)) : printExpression(parseExpression(value)),
    );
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
