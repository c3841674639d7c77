import { isNull } from "../../model/code/kinds.ts";
import { printExpression } from "../../model/code/print.ts";
import type { Expression, FieldLeaf, Operation, VariableLeaf } from "../../model/code/tree.ts";
import { required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { StateNode } from "../../model/machine.ts";
import { KIND_NAMES, showValue, type Value, type ValueKind } from "../../model/values.ts";
import type { ChartTransition } from "../../statechart/chart.ts";
import { fullGuardName, isIn } from "../../statechart/configuration.ts";
import { notKnown, type Origin, Unknown } from "../causes.ts";
import { fieldsOfInput } from "../inputs.ts";
import type { Holder, SystemPart } from "../system-part.ts";
import { Failure, type Frame } from "./frame.ts";
import { NO_DATA } from "./happening.ts";
import { CALCULATIONS, type Calculation, ORDERINGS } from "./operators.ts";
import { type Held, initialOf, type Member } from "./slots.ts";

export type Compute = () => Held;

/** The name of the question whether code goes wrong on a value that is not known. */
export const OPERAND_FAILS = "an operand fails";

/** Where an expression stands. */
export interface Surroundings {
  frame: Frame;
  origin: Origin;
  /** Reads a name of `let`. Only statements have it. */
  local?(name: string): Compute;
  /** It is a rule or a question. There nothing fails: a comparison with what has no value does not hold. */
  isJudged?: boolean;
}

export function failure({ origin }: Surroundings, says: string): Failure {
  return new Failure({ ...origin, says });
}

/** The expression as a closure. A result that depends on something that is not known is itself an `Unknown`. */
export function compileExpression(expression: Expression, around: Surroundings): Compute {
  switch (expression.op) {
    case "literal":
      return () => expression.value;
    case "variable":
    case "field":
    case "local":
    case "if": {
      const read = compileRead(expression, around);
      return () => read() ?? readNothing(expression, around);
    }
    case "state": {
      const { frame, origin } = around;
      const { part, state } = expression;
      const isActive = compileStateTest(origin.part.below(part), state, frame, part.length === 0);
      return () => {
        const value = isActive();
        return frame.tested(expression, value, true, value);
      };
    }
    case "guard":
      return compileGuard(around.origin.part, expression.name, around.frame);
    case "opaque": {
      const unknown = new Unknown(notKnown(around.origin, expression.cause));
      if (!expression.mayDoAnything) return () => unknown;
      const cause = { ...around.origin, says: `may do more than is known: ${expression.cause}` };
      return () => {
        around.frame.note({ kind: "doubt", cause });
        return unknown;
      };
    }
    case "fail":
      return () => {
        throw failure(around, `fails with ${quote(expression.message)}`);
      };
    case "name":
    case "in":
    case "started":
      throw new Error("An expression was compiled before its names were bound.");
    case "and":
    case "or":
      return compileJunction(expression, around);
    case "not": {
      const operand = compileTruth(expression.operands[0] as Expression, around);
      return () => {
        const value = operand();
        return typeof value === "boolean" ? !value : value;
      };
    }
    case "==":
    case "!=":
      return judged(compileEquality(expression, around), expression.op === "!=", around);
    case "<":
    case "<=":
    case ">":
    case ">=": {
      const { frame } = around;
      const ordering = ORDERINGS[expression.op];
      const compare = (a: number, b: number): boolean => frame.tested(expression, a, b, ordering(a, b));
      return judged(compileNumeric(expression.operands, compare, around), false, around);
    }
    default:
      return compileCalculation(expression.op, expression, around);
  }
}

/** An expression that must be true or false. */
export function compileTruth(expression: Expression, around: Surroundings): () => boolean | Unknown {
  const compute = compileExpression(expression, around);
  if (!["variable", "field", "local", "if"].includes(expression.op)) return compute as () => boolean | Unknown;
  const truth = (): boolean | Unknown => {
    const value = compute();
    if (typeof value === "boolean") return around.frame.tested(expression, value, true, value);
    if (value instanceof Unknown) return value;
    throw wrongKind(expression, value, "boolean", around);
  };
  return judged(truth, false, around);
}

/** One of a part's guards, which a transition names or else other code. It asks the world for what it cannot compute. */
export function compileGuard(
  part: SystemPart,
  name: string,
  frame: Frame,
  transition?: ChartTransition,
): () => boolean {
  const guard = part.code.guardNamed(name, transition);
  const condition = part.code.conditionOf(guard);
  const fullName = fullGuardName(name, transition?.place);
  const origin = { part, subject: `The guard ${quote(fullName)}`, at: guard?.at ?? [] };
  const asker = frame.askerOf(part, name, fullName);
  const assumed = guard?.assumed ?? transition?.assumed ?? true;
  if (!condition) {
    const cause = guard?.unread === undefined ? undefined : notKnown(origin, guard.unread);
    return () => frame.ask(asker, assumed, cause);
  }
  const truth = compileTruth(condition, { frame, origin });
  const holds = (): boolean => {
    const value = truth();
    if (frame.happening && typeof value === "boolean") frame.detail({ kind: "computed", name, holds: value });
    // Between two askings in one action, a statement may have set what the guard reads.
    return typeof value === "boolean" ? value : frame.ask(asker, assumed, value.cause, !transition);
  };
  if (part.machine.semantics !== "agent") return holds;
  const reads = part.code.nodesIn([condition]).flatMap((leaf) => (leaf.op === "variable" ? part.holderOf(leaf) : []));
  return reads.length > 0 && reads.every(({ variable }) => variable.external)
    ? () => frame.world.overrule?.(part, name, reads) ?? holds()
    : holds;
}

/** What a computed variable comes to between two steps. Null where its formula fails. */
export function computedValue({ part, name }: Holder, frame: Frame): Held {
  const origin = { part, subject: `The variable ${quote(name)}`, at: required(part.machine.formulas, name).at };
  const around = { frame, origin, isJudged: true };
  return judged(compileRead(required(part.code.bound.formulas, name), around), null, around)();
}

export function wrongKind(expression: Expression, value: Value, wanted: ValueKind, around: Surroundings): Failure {
  return failure(
    around,
    `needs ${KIND_NAMES[wanted]}, and ${quote(printExpression(expression))} is ${showValue(value)}`,
  );
}

function readNothing(leaf: Expression, around: Surroundings): never {
  throw failure(around, `reads ${quote(printExpression(leaf))}, which was never set`);
}

function judged<Result>(compute: () => Result, instead: Result, { isJudged }: Surroundings): () => Result {
  if (!isJudged) return compute;
  return () => {
    try {
      return compute();
    } catch (thrown) {
      if (thrown instanceof Failure) return instead;
      throw thrown;
    }
  };
}

/** Gives null for what was never set. */
function compileRead(leaf: Expression, around: Surroundings): Compute {
  if (leaf.op === "variable") return compileVariable(leaf, around);
  if (leaf.op === "if") return compileChoice(leaf, around);
  if (leaf.op === "field") return compileField(leaf, around);
  return leaf.op === "local" && around.local ? around.local(leaf.name) : compileExpression(leaf, around);
}

function compileVariable(leaf: VariableLeaf, { frame, origin }: Surroundings): Compute {
  const holder = origin.part.holderOf(leaf);
  const { variable } = holder;
  const { slots } = frame;
  const slot = slots.slotOf(holder);
  if (slot) return () => slots.valueIn(slot);
  const initial = initialOf(holder);
  if (!variable.external) return () => initial;
  // The world can set it between two steps, and not before the start.
  return () => (frame.isStarting && initial !== null ? initial : frame.askValue(holder, variable));
}

function compileField({ name, kind, staged }: FieldLeaf, { frame, origin }: Surroundings): Compute {
  const holder = origin.part.field(name);
  const caller = origin.part.machine.semantics === "tg-model" ? frame.slots.memberOf(origin.part) : undefined;
  return () => {
    const { names, values, input } = caller ? (frame.openEvents.dataOf(caller, staged) ?? NO_DATA) : frame.data;
    if (!input) return values[names.indexOf(name)] ?? null;
    const declared = fieldsOfInput(input);
    const bounds = declared ? declared.get(name) : { type: kind };
    return bounds ? frame.askValue(holder, bounds) : null;
  };
}

function compileStateTest(part: SystemPart, state: StateNode, frame: Frame, isOwn: boolean): () => boolean {
  const { slots } = frame;
  const { chart, zones, first } = slots.memberOf(part) as Member;
  const zone = zones.zoneOf(chart.stateOf(state));
  const known: boolean[] = [];
  return () => {
    if (isOwn && frame.active) return isIn(chart, frame.active, state);
    const code = slots.read(first + zone);
    known[code] ??= isIn(chart, zones.piece(zone, code).active, state);
    return known[code];
  };
}

/** After an operand that is not known, it is not known either whether the next is worked out, and so fails. */
function afterUnknown<Result>(compute: () => Result, { cause }: Unknown, around: Surroundings): Result | undefined {
  const { frame, origin, isJudged } = around;
  try {
    return compute();
  } catch (thrown) {
    const isAvoided =
      thrown instanceof Failure &&
      (isJudged || !frame.ask(frame.askerOf(origin.part, OPERAND_FAILS), false, cause, true));
    if (isAvoided) return undefined;
    throw thrown;
  }
}

function compileChoice({ operands: [condition, ...others] }: Operation, around: Surroundings): Compute {
  const holds = compileTruth(condition as Expression, around);
  const branches = others.map((each) => compileRead(each, around)) as [Compute, Compute];
  return () => {
    const truth = holds();
    if (typeof truth === "boolean") return branches[truth ? 0 : 1]();
    const [then, otherwise] = branches.map((branch) => afterUnknown(branch, truth, around));
    return then !== undefined && then === otherwise ? then : truth;
  };
}

function compileJunction({ op, operands }: Operation, around: Surroundings): () => boolean | Unknown {
  const decisive = op === "or";
  const truths = operands.map((operand) => compileTruth(operand, around));
  return () => {
    let unknown: Unknown | undefined;
    for (let index = 0; index < truths.length; index++) {
      const truth = truths[index] as () => boolean | Unknown;
      const value = unknown ? (afterUnknown(truth, unknown, around) ?? decisive) : truth();
      if (value === decisive) return decisive;
      if (typeof value !== "boolean") unknown ??= value;
    }
    return unknown ?? !decisive;
  };
}

function compileEquality(test: Operation, around: Surroundings): () => boolean | Unknown {
  const { op, operands } = test;
  const compile = operands.some(isNull) ? compileRead : compileExpression;
  const [left, right] = operands.map((operand) => compile(operand, around)) as [Compute, Compute];
  const wanted = op === "==";
  return () => {
    const a = left();
    const b = right();
    return a instanceof Unknown ? a : b instanceof Unknown ? b : around.frame.tested(test, a, b, (a === b) === wanted);
  };
}

/** An operation on two numbers. */
function compileNumeric<Result>(
  operands: readonly Expression[],
  apply: (a: number, b: number) => Result,
  around: Surroundings,
  onUnknownRight?: (right: Unknown) => void,
): () => Result | Unknown {
  const [left, right] = operands.map((operand) => compileExpression(operand, around)) as [Compute, Compute];
  return () => {
    const a = left();
    const b = right();
    if (typeof a === "number" && typeof b === "number") return apply(a, b);
    if (b instanceof Unknown) onUnknownRight?.(b);
    if (a instanceof Unknown || b instanceof Unknown) return (a instanceof Unknown ? a : b) as Unknown;
    const [index, value] = typeof a === "number" ? [1, b] : [0, a];
    throw wrongKind(operands[index] as Expression, value, "number", around);
  };
}

function compileCalculation(op: Calculation, expression: Operation, around: Surroundings): Compute {
  const { operands } = expression;
  const [first] = operands as [Expression];
  // Halves, so that a long list of operands makes no deep chain of closures.
  const half = (from: number, to?: number): Expression => ({ op, operands: operands.slice(from, to) });
  const middle = operands.length >> 1;
  if (operands.length === 1 && (op === "min" || op === "max")) return compileExpression(first, around);
  const two =
    operands.length === 1 ? [ZERO, first] : operands.length === 2 ? operands : [half(0, middle), half(middle)];
  const calculation = CALCULATIONS[op];
  const divides = op === "/" || op === "%";
  const tooLarge = new Unknown(notKnown(around.origin, "a result grows past what a number can hold"));
  const { frame, origin, isJudged } = around;
  const byUnknown = ({ cause }: Unknown): void => {
    if (frame.ask(frame.askerOf(origin.part, OPERAND_FAILS), false, cause, true))
      throw failure(around, `divides by zero in ${quote(printExpression(expression))}`);
  };
  return compileNumeric(
    two,
    (a, b) => {
      if (divides && b === 0) throw failure(around, `divides by zero in ${quote(printExpression(expression))}`);
      if (op === "sqrt" && b < 0)
        throw failure(around, `takes the root of a negative number in ${quote(printExpression(expression))}`);
      const result = calculation(a, b);
      return Number.isFinite(result) ? result : tooLarge;
    },
    around,
    divides && !isJudged ? byUnknown : undefined,
  );
}

const ZERO: Expression = { op: "literal", value: 0 };
