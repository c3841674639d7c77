import type { Expression, Operation } from "../../../../model/code/tree.ts";
import { kindOfValue, type Value, type ValueKind } from "../../../../model/values.ts";
import { NO_UNIT, product, ratioOf, rounded, type Unit } from "./units.ts";

/** An expression of ours, with what is known of its value. */
export interface Term {
  tree: Expression;
  kind?: ValueKind;
  unit?: Unit;
  /** A quantity whose declaration has no unit takes the first one that it meets. */
  adopt?(unit: Unit): void;
}

type Numeric = (...values: number[]) => number | boolean;

const ON_NUMBERS: Partial<Record<Operation["op"], Numeric>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  negate: (a) => 0 - a,
  abs: Math.abs,
  floor: Math.floor,
  sqrt: Math.sqrt,
  min: Math.min,
  max: Math.max,
};

export function literal(value: Value, unit?: Unit): Term {
  return { tree: { op: "literal", value }, kind: kindOfValue(value), unit };
}

export function constantOf({ tree }: Term): Value | undefined {
  return tree.op === "literal" ? tree.value : undefined;
}

/** The term as a number of this unit, or a text that says why it is none. */
export function inUnit(term: Term, unit: Unit | undefined): Term | string {
  if (unit && !term.unit) term.adopt?.(unit);
  const ratio = unit && term.unit ? ratioOf(term.unit, unit) : 1;
  if (ratio === undefined) return `[${term.unit?.text}] cannot be converted to [${unit?.text}]`;
  const value = constantOf(term);
  if (ratio === 1) return unit ? { tree: term.tree, kind: term.kind, unit } : term;
  if (typeof value === "number") return literal(rounded(value * ratio), unit);
  // A whole divisor is exact, and its reciprocal is not.
  const divisor = rounded(1 / ratio);
  const [op, by] = Number.isInteger(divisor) ? (["/", divisor] as const) : (["*", ratio] as const);
  return { tree: { op, operands: [term.tree, literal(by).tree] }, kind: "number", unit };
}

/** Constants are brought to the unit of what varies, so that a search can still take them as thresholds. */
function inOneUnit(terms: readonly Term[]): Term[] | string {
  const unit = (terms.find((term) => term.unit && term.tree.op !== "literal") ?? terms.find((term) => term.unit))?.unit;
  const converted = terms.map((term) => inUnit(term, unit));
  return converted.find((each) => typeof each === "string") ?? (converted as Term[]);
}

/** The operation on these terms, worked out if they are constants. A text says why it has no meaning here. */
export function apply(op: Operation["op"], given: readonly Term[]): Term | string {
  if (op === "and" || op === "or" || op === "not") return logical(op, given);
  if (op === "if") return conditional(given as [Term, Term, Term]);
  const isProduct = op === "*" || op === "/";
  const terms = isProduct ? given : inOneUnit(given);
  if (typeof terms === "string") return terms;
  const [left, right] = terms as [Term, Term];
  const values = terms.map(constantOf);
  const tree: Expression = { op, operands: terms.map((term) => term.tree) };
  if (op === "==" || op === "!=") {
    if (left.kind && right.kind && left.kind !== right.kind) return "it compares values of different types";
    return values.includes(undefined)
      ? { tree, kind: "boolean" }
      : literal((values[0] === values[1]) === (op === "=="));
  }
  if (terms.some(({ kind = "number" }) => kind !== "number") || values.includes(null))
    return "only numbers are calculated with and ordered";
  const kind = /[<>]/.test(op) ? "boolean" : "number";
  const unit = kind === "boolean" ? undefined : unitAfter(op, left, right);
  const value = values.includes(undefined) ? Number.NaN : (ON_NUMBERS[op] as Numeric)(...(values as number[]));
  const result: Term =
    typeof value === "boolean" || Number.isFinite(value) ? literal(value, unit) : { tree, kind, unit };
  const isRatio = unit && ratioOf(unit, NO_UNIT) !== undefined;
  return isRatio ? { ...(inUnit(result, NO_UNIT) as Term), unit: undefined } : result;
}

function unitAfter(op: Operation["op"], left: Term, right: Term): Unit | undefined {
  if (op === "sqrt") return left.unit && product(NO_UNIT, left.unit, 0.5);
  if (op !== "*" && op !== "/") return left.unit;
  const isOpen = [left, right].some((term) => term.adopt && !term.unit);
  if (isOpen || !(left.unit || right.unit)) return undefined;
  return product(left.unit ?? NO_UNIT, right.unit ?? NO_UNIT, op === "*" ? 1 : -1);
}

function logical(op: "and" | "or" | "not", terms: readonly Term[]): Term | string {
  if (terms.some((term) => (term.kind ?? "boolean") !== "boolean" || constantOf(term) === null))
    return `\`${op}\` takes only true or false`;
  const values = terms.map(constantOf);
  if (values.includes(undefined)) return { tree: { op, operands: terms.map(({ tree }) => tree) }, kind: "boolean" };
  return literal(op === "not" ? !values[0] : op === "and" ? values.every(Boolean) : values.some(Boolean));
}

function conditional([condition, ...branches]: readonly [Term, Term, Term]): Term | string {
  if ((condition.kind ?? "boolean") !== "boolean") return "`if` takes only true or false";
  const terms = inOneUnit(branches);
  if (typeof terms === "string") return terms;
  const [then, otherwise] = terms as [Term, Term];
  if (condition.tree.op === "literal") return condition.tree.value ? then : otherwise;
  const kind = then.kind === otherwise.kind ? then.kind : undefined;
  return { tree: { op: "if", operands: [condition.tree, then.tree, otherwise.tree] }, kind, unit: then.unit };
}

/** The term as a holder of this kind and unit can take it, or a text that says why it cannot. */
export function fitTo(holder: Pick<Term, "kind" | "unit">, term: Term): Term | string {
  if (holder.kind && term.kind && holder.kind !== term.kind) return "it is of another type than what it is given to";
  holder.unit ??= term.unit;
  return inUnit(term, holder.unit);
}
