import { namePath } from "../namespace.ts";
import type { Value } from "../values.ts";
import { inQuotes, spellName } from "./tokens.ts";
import {
  type Arguments,
  type Expression,
  isComparison,
  isOutcome,
  type Send,
  STARTED,
  type Statement,
} from "./tree.ts";

// The tree as text that `parse.ts` reads into the same tree.

export function printValue(value: Value): string {
  return typeof value === "string" ? inQuotes(value) : String(value);
}

const dotted = (names: readonly string[]): string => names.map(spellName).join(".");

const TIGHTNESS: Partial<Record<Expression["op"], number>> = {
  or: 1,
  and: 2,
  not: 3,
  "+": 5,
  "-": 5,
  "*": 6,
  "/": 6,
  "%": 6,
  negate: 7,
};
const OF_COMPARISONS = 4;
const OF_LEAVES = 8;

function tightnessOf(expression: Expression): number {
  const isComparing = isComparison(expression.op) || (expression.op === "state" && expression.part.length > 0);
  return isComparing ? OF_COMPARISONS : (TIGHTNESS[expression.op] ?? OF_LEAVES);
}

export function printExpression(expression: Expression): string {
  const own = tightnessOf(expression);
  const inner = (operand: Expression, least: number): string =>
    tightnessOf(operand) < least ? `(${printExpression(operand)})` : printExpression(operand);
  switch (expression.op) {
    case "literal":
      return printValue(expression.value);
    case "name":
      if (expression.staged !== undefined) return printData(expression.names.slice(1), expression.staged);
      return expression.isQuoted ? inQuotes(expression.names.join(".")) : spellUnbound(expression.names);
    case "variable":
      if (expression.variable === STARTED) return `started(${dotted(expression.part)})`;
      return dotted([...expression.part, ...expression.variable.name.split(".")]);
    case "field":
      return printData(expression.name ? expression.name.split(".") : [], expression.staged);
    case "local":
    case "guard":
      return isOutcome(expression.name) ? expression.name : spellName(expression.name);
    case "state": {
      const state = dotted(namePath(expression.state));
      return expression.part.length > 0 ? `${dotted(expression.part)}=${state}` : `in(${state})`;
    }
    case "opaque":
      return `opaque(${inQuotes(expression.cause)})`;
    case "fail":
      return `fail(${inQuotes(expression.message)})`;
    case "abs":
    case "floor":
    case "ceil":
    case "sqrt":
    case "if":
    case "started":
    case "min":
    case "max":
    case "in":
      return `${expression.op}(${expression.operands.map(printExpression).join(", ")})`;
    case "not":
    case "negate":
      return (expression.op === "not" ? "not " : "-") + expression.operands.map((each) => inner(each, own)).join();
    default: {
      const leftmost = own === OF_COMPARISONS ? own + 1 : own;
      const operands = expression.operands.map((each, index) => inner(each, index === 0 ? leftmost : own + 1));
      return operands.join(` ${expression.op} `);
    }
  }
}

function printData(field: readonly string[], staged: string | undefined): string {
  const event = staged === undefined ? "event" : `event(${dotted(staged.split("."))})`;
  return [event, ...field.map(spellName)].join(".");
}

/** Until they are bound, `event`, `true`, `false` and `null` are names, which quotes would turn into others. */
function spellUnbound([first = "", ...rest]: readonly string[]): string {
  return [/^(event|true|false|null)$/i.test(first) ? first : spellName(first), ...rest.map(spellName)].join(".");
}

/** On one line. */
export function printStatements(statements: readonly Statement[]): string {
  return statements.map(printStatement).join("; ");
}

export function printStatement(statement: Statement): string {
  const block = (body: readonly Statement[]): string => `{ ${printStatements(body)} }`;
  switch (statement.op) {
    case "assign":
      return `${printExpression(statement.target)} := ${printExpression(statement.value)}`;
    case "let":
      return `let ${statement.name} = ${printExpression(statement.value)}`;
    case "send":
      return `send ${dotted(statement.kind.split("."))}${printArguments(statement.data)}${printWay(statement)}${printLater(statement)}`;
    case "cancel":
      return `cancel ${spellName(statement.id)}`;
    case "raise":
      return `raise ${dotted(statement.event.split("."))}${printArguments(statement.data)}`;
    case "if": {
      const { condition, then, otherwise } = statement;
      return `if ${printExpression(condition)} ${block(then)}${otherwise.length > 0 ? ` else ${block(otherwise)}` : ""}`;
    }
    case "fail":
      return statement.message === undefined ? "fail" : `fail ${inQuotes(statement.message)}`;
    case "try":
      return `try ${block(statement.body)} catch ${block(statement.handler)}`;
    case "enter":
      return `enter ${printExpression(statement.target)}`;
    case "opaque":
      return `opaque(${inQuotes(statement.cause)})`;
    case "at-rest":
      return printStatements(statement.body);
    case "while":
      return `while ${printExpression(statement.condition)} ${block(statement.body)}`;
  }
}

function printArguments(data: Arguments): string {
  const given = data.map(([field, value]) => `${field && `${spellName(field)}: `}${printExpression(value)}`);
  return given.length > 0 ? `(${given.join(", ")})` : "";
}

function printLater({ later }: Send): string {
  if (!later) return "";
  const { delay, id, takesId } = later;
  return ` after ${delay}${id === undefined ? "" : ` ${takesId ? "taking" : "as"} ${spellName(id)}`}`;
}

function printWay({ part, port, isDirect, via }: Send): string {
  if (isDirect) return ` to ${part.length === 0 ? "self" : dotted(part).replace(/^self$/i, '"$&"')}`;
  const sender = via === undefined ? "" : ` by ${dotted(via.split("."))}`;
  return (port === undefined ? "" : ` via ${dotted([...part, port])}`) + sender;
}
