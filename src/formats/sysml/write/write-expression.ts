import { printExpression } from "../../../model/code/print.ts";
import {
  type Expression,
  type FieldLeaf,
  isComparison,
  isUnaryFunction,
  type Operation,
} from "../../../model/code/tree.ts";
import type { NamedGuard } from "../../statechart/distinct-guards.ts";
import { isStateTest } from "../../statechart/state-tests.ts";
import { annotate, type Definition, fromLibrary, guardOf, lose } from "./declarations.ts";
import { type Element, joinWords, type Word } from "./element.ts";
import { spellName, spellValue } from "./spell-text.ts";
import { referToPart } from "./write-parts.ts";

/** An expression of SysML, and how tightly its outermost operator binds. */
export interface Term {
  words: Word[];
  tightness: number;
}

/** A guard's term. Two with the same `key` always have the same value. */
export interface GuardTerm extends Term {
  key: string;
}

/** What the names stand for that differ from place to place. Each gives nothing for what is not at hand. */
export interface Surroundings {
  field?(leaf: FieldLeaf): Word[] | undefined;
  local?(name: string): Term | undefined;
}

const OF_COMPARISONS = 3;
const OF_PREFIXES = 6;
const OF_LEAVES = 7;
const TIGHTNESS: Partial<Record<Operation["op"], number>> = { or: 1, and: 2, "+": 4, "-": 4, "*": 5, "/": 5, "%": 5 };

export const leafTerm = (...words: Word[]): Term => ({ words, tightness: OF_LEAVES });

function within({ words, tightness }: Term, least: number): Word[] {
  return tightness < least ? ["(", ...words, ")"] : words;
}

export function negation(term: Term): Term {
  return { words: ["not ", ...within(term, OF_LEAVES)], tightness: OF_PREFIXES };
}

/** Its words are empty if there are no terms. */
export function conjunction(terms: readonly Term[]): Term {
  return terms.length === 1 && terms[0] ? terms[0] : infix("and", terms);
}

function infix(op: Operation["op"], terms: readonly Term[]): Term {
  const tightness = TIGHTNESS[op] ?? OF_COMPARISONS;
  const leftmost = isComparison(op) ? tightness + 1 : tightness;
  const operands = terms.map((term, index) => within(term, index === 0 ? leftmost : tightness + 1));
  return { words: joinWords(operands, ` ${op} `), tightness };
}

/** A guard's condition where SysML can compute it, and else a Boolean attribute. */
export function guardTerm(definition: Definition, { name, guard }: NamedGuard, around: Surroundings = {}): GuardTerm {
  const condition = guard && definition.code.conditions.get(guard);
  const term = condition && !isStateTest(condition) ? writeExpression(definition, condition, around) : undefined;
  if (condition && term) return { ...term, key: `if ${printExpression(condition)}` };
  const attribute = guardOf(definition, name);
  const remark = `Holds when ${guard?.condition?.text}`;
  if (condition && isStateTest(condition)) markTest(definition, attribute, condition);
  else if (condition && !attribute.comments.includes(remark)) attribute.comments.push(remark);
  if (condition || guard?.unread)
    lose(definition, condition && isStateTest(condition) ? "holds-when" : "unread-guard", name);
  return { ...leafTerm(attribute), key: `guard ${attribute.name}` };
}

function markTest(definition: Definition, attribute: Element, test: Expression): Element {
  if (!definition.tests.has(attribute))
    annotate(definition.package, attribute, "Holds", { condition: printExpression(test) });
  definition.tests.add(attribute);
  return attribute;
}

/** Nothing if it depends on code that cannot be read, or on what is not at hand. */
export function writeExpression(
  definition: Definition,
  expression: Expression,
  around: Surroundings,
): Term | undefined {
  switch (expression.op) {
    case "literal": {
      const text = spellValue(expression.value);
      return { words: [text], tightness: text.startsWith("-") ? OF_PREFIXES : OF_LEAVES };
    }
    case "variable": {
      const part = referToPart(definition, expression.part);
      const attribute = part?.definition.variables.get(expression.variable.name);
      if (!part || !attribute) return undefined;
      return part.words.length > 0 ? leafTerm(...part.words, `.${spellName(attribute.name)}`) : leafTerm(attribute);
    }
    case "field": {
      const words = expression.staged === undefined ? around.field?.(expression) : undefined;
      return words && leafTerm(...words);
    }
    case "local":
      return around.local?.(expression.name);
    case "guard":
      return guardTerm(
        definition,
        { name: expression.name, guard: definition.part.machine.guards.get(expression.name) },
        around,
      );
    case "state":
      lose(definition, "holds-when", printExpression(expression));
      return leafTerm(markTest(definition, guardOf(definition, printExpression(expression)), expression));
    case "fail":
      lose(definition, "raising", printExpression(expression));
      return leafTerm("false");
    case "name":
    case "opaque":
      return undefined;
    default: {
      const terms = expression.operands.flatMap((operand) => writeExpression(definition, operand, around) ?? []);
      return terms.length < expression.operands.length ? undefined : apply(definition, expression.op, terms);
    }
  }
}

function apply(definition: Definition, op: Operation["op"], terms: Term[]): Term {
  const [first] = terms as [Term];
  if (op === "not") return negation(first);
  if (op === "negate") return { words: ["-", ...within(first, OF_LEAVES)], tightness: OF_PREFIXES };
  if (op === "if") {
    const [, then, otherwise] = terms as [Term, Term, Term];
    const inner = (term: Term): Term["words"] => within(term, OF_LEAVES);
    return leafTerm("(if ", ...inner(first), " ? ", ...inner(then), " else ", ...inner(otherwise), ")");
  }
  // SysML's library has no ceiling.
  if (op === "ceil")
    return apply(definition, "negate", [apply(definition, "floor", [apply(definition, "negate", terms)])]);
  if (!isUnaryFunction(op) && op !== "min" && op !== "max") return infix(op, terms);
  const called = fromLibrary(definition.package, "RealFunctions", op);
  if (isUnaryFunction(op)) return leafTerm(called, "(", ...first.words, ")");
  // SysML's take two numbers.
  return terms.reduce((left, right) => leafTerm(called, "(", ...left.words, ", ", ...right.words, ")"));
}
