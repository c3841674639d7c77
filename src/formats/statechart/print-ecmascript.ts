import { isNull } from "../../model/code/kinds.ts";
import type { Expression, FieldLeaf } from "../../model/code/tree.ts";
import { groupBy } from "../../model/collections.ts";
import type { Value } from "../../model/values.ts";

// The tree as ECMAScript 5, which is all that some SCXML engines run.

export type Leaf = Extract<Expression, { op: "variable" | "field" | "local" | "state" | "guard" | "fail" }>;

export interface Dialect {
  leaf(leaf: Leaf): string;
  /** The objects that hold a field, and that may be absent, from the outside in. */
  holders(field: FieldLeaf): string[];
}

const SIGNS: Partial<Record<Expression["op"], [sign: string, tightness: number]>> = {
  or: ["||", 1],
  and: ["&&", 2],
  "==": ["===", 3],
  "!=": ["!==", 3],
  "<": ["<", 3],
  "<=": ["<=", 3],
  ">": [">", 3],
  ">=": [">=", 3],
  "+": ["+", 4],
  "-": ["-", 4],
  "*": ["*", 5],
  "/": ["/", 5],
  "%": ["%", 5],
};
const OF_LOGIC = 2;
const OF_COMPARISONS = 3;
const OF_PREFIXES = 6;
const OF_LEAVES = 7;

type Printed = [text: string, tightness: number];

/** In single quotes, and with an escape for each character that XML or a line cannot hold. */
export function printLiteral(value: Value): string {
  if (typeof value !== "string") return String(value);
  const asCode = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `'${value.replace(/['\\]/g, "\\$&").replace(/[\p{Cc}\u2028\u2029\ufffe\uffff]/gu, asCode)}'`;
}

export function printEcmascript(expression: Expression, dialect: Dialect): string {
  return print(expression, dialect)[0];
}

function print(expression: Expression, dialect: Dialect): Printed {
  if (expression.op === "literal") {
    const text = printLiteral(expression.value);
    return [text, text.startsWith("-") ? OF_PREFIXES : OF_LEAVES];
  }
  if (!("operands" in expression)) return [dialect.leaf(expression as Leaf), OF_LEAVES];
  const { op, operands } = expression;
  const inner = (operand: Expression, least: number): string => {
    const [text, tightness] = print(operand, dialect);
    return tightness < least ? `(${text})` : text;
  };
  const [first, second] = operands as [Expression, Expression];
  if (op === "if") {
    const [condition, then, otherwise] = operands.map((each) => inner(each, 1));
    return [`(${condition} ? ${then} : ${otherwise})`, OF_LEAVES];
  }
  if (op === "not") return [`!${inner(first, OF_PREFIXES)}`, OF_PREFIXES];
  if (op === "negate") return [`-${inner(first, OF_LEAVES)}`, OF_PREFIXES];
  if ((op === "==" || op === "!=") && operands.some(isNull)) {
    // Unlike `===`, this holds for what is undefined too.
    const tested = isNull(second) ? first : second;
    const holders = tested.op === "field" ? dialect.holders(tested) : [];
    const tests = [...holders, inner(tested, OF_COMPARISONS + 1)].map((text) => `${text} ${op} null`);
    return [tests.join(op === "==" ? " || " : " && "), tests.length > 1 ? 0 : OF_COMPARISONS];
  }
  const [sign, own] = SIGNS[op] ?? [];
  if (own === undefined) return [`Math.${op}(${operands.map((each) => inner(each, 0)).join(", ")})`, OF_LEAVES];
  // `a && b` gets brackets within `||` too, for the reader.
  const tighter = Math.max(own, OF_LOGIC) + 1;
  const texts = operands.map((each, index) => inner(each, index === 0 && own > OF_COMPARISONS ? own : tighter));
  return [texts.join(` ${sign} `), own];
}

/** Values by their paths, as the members of one object. */
export function membersOf(entries: readonly [path: readonly string[], text: string][]): [key: string, text: string][] {
  return Array.from(
    groupBy(entries, ([[key = ""]]) => key),
    ([key, own]) => {
      const inside = own.filter(([path]) => path.length > 1);
      if (inside.length === 0) return [key, own[0]?.[1] ?? ""];
      return [key, printObject(membersOf(inside.map(([path, text]) => [path.slice(1), text])))];
    },
  );
}

export function printObject(members: readonly [key: string, text: string][]): string {
  return `{ ${members.map(([key, text]) => `${key}: ${text}`).join(", ")} }`;
}
