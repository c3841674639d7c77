import { quote } from "../diagnostic.ts";
import { suggestFrom } from "../nearest-name.ts";
import { declaredKind, KIND_NAMES, kindOfValue, type ValueKind } from "../values.ts";
import { printExpression } from "./print.ts";
import { CodeFault } from "./tokens.ts";
import { type Expression, isComparison, type Operation } from "./tree.ts";

const LONGEST_SHOWN = 60;

/** What a bound expression gives. Absent where only a run can tell. */
export function kindOf(expression: Expression): ValueKind | undefined {
  switch (expression.op) {
    case "literal":
      return kindOfValue(expression.value);
    case "variable":
      return declaredKind(expression.variable);
    case "field":
    case "local":
      return expression.kind;
    case "name":
    case "opaque":
    case "fail":
      return undefined;
    case "state":
    case "guard":
      return "boolean";
    case "if": {
      const [then, otherwise] = expression.operands.slice(1).map(kindOf);
      return then === otherwise ? then : undefined;
    }
    default:
      return isComparison(expression.op) ? "boolean" : operandKind(expression);
  }
}

/** What the operation takes. `==` and `!=` take any two of one kind, and `if` takes any after its condition. */
export function operandKind({ op }: Operation): ValueKind | undefined {
  if (op === "==" || op === "!=" || op === "if") return undefined;
  return op === "and" || op === "or" || op === "not" ? "boolean" : "number";
}

export function isNull(expression: Expression | undefined): boolean {
  return expression?.op === "literal" && expression.value === null;
}

/** Throws a `CodeFault` if a variable is compared with a text that is none of its `values`. With such a slip, a rule would pass. */
export function checkListed(sides: readonly Expression[]): void {
  const variable = sides.find((side) => side.op === "variable")?.variable;
  const literal = sides.find((side) => side.op === "literal");
  const text = literal?.value;
  if (!variable?.values || typeof text !== "string" || variable.values.includes(text)) return;
  const hint = suggestFrom(() => (variable.values ?? []).map(String))(text);
  throw new CodeFault(literal?.at, `${quote(variable.name)} has no value ${quote(text)}.${hint}`);
}

/** Throws a `CodeFault` if the expression is known to give something else. */
export function checkKind(expression: Expression, wanted: ValueKind | undefined, mayBeNull = false): void {
  const kind = kindOf(expression);
  if (!wanted || kind === wanted || (!kind && (mayBeNull || !isNull(expression)))) return;
  const text = printExpression(expression);
  const shown = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
  throw new CodeFault(
    expression.at,
    `expected ${KIND_NAMES[wanted]}, and ${shown} is ${kind ? KIND_NAMES[kind] : "no value"}.`,
  );
}
