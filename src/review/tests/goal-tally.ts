import { isNull } from "../../model/code/kinds.ts";
import { type Expression, expressionsOf, isComparison, statementsIn } from "../../model/code/tree.ts";
import type { Transition } from "../../model/machine.ts";
import { behaviorOf } from "../../system/behavior.ts";
import type { Cone } from "../../system/cones/cone.ts";
import type { Detail, Happening } from "../../system/running/happening.ts";
import { hasCode, type SystemPart } from "../../system/system-part.ts";
import { hasOpaqueBranch } from "./unread-code.ts";

// What derived runs must cover: each transition, and each side of each test in the code.

/** Parts of one type share their transitions, so it takes both to name one. */
export type PartTransition = readonly [part: SystemPart, transition: Transition];
/** How a test's left value lies to its right one. Only numbers can be below or above. */
export type Side = "below" | "at" | "above" | "apart";
/** Parts that share their code share these goals. */
export type TestSide = readonly [test: Expression, side: Side];
export type Goal = PartTransition | TestSide;

export type Tested = Extract<Detail, { kind: "test" }>;

/** Those that the part's diagram shows. */
export function transitionsIn(part: SystemPart): PartTransition[] {
  return behaviorOf(part).machine.transitions.flatMap((each) => (each.isRepeat ? [] : [[part, each] as const]));
}

type Taking = Pick<Happening, "part" | "transitions"> & Partial<Pick<Happening, "hasFailed" | "details">>;

/** Of one step. A failure that only opaque code might cause covers nothing, since that code seldom fails in a test. */
export function takenIn(happened: readonly Taking[]): PartTransition[] {
  const mayNotFail = happened.some((each) => each.hasFailed && hasOpaqueBranch(each));
  const taken: PartTransition[] = [];
  for (const { part, transitions, hasFailed } of happened)
    for (const { written } of hasFailed && mayNotFail ? [] : transitions)
      if (part && written && !written.isRepeat) taken.push([part, written]);
  return taken;
}

/** The comparisons, the tests of states, and the values that are taken as true or false, as far as the cone runs them. */
export function testsIn(part: SystemPart, cone: Pick<Cone, "runs"> = { runs: () => true }): Expression[] {
  if (!hasCode(part)) return [];
  const { code } = part;
  const statements = statementsIn([...code.programs.values()].flat()).filter((each) => cone.runs(part, each));
  const nodes = code.nodesIn([...code.conditions, ...statements.flatMap(expressionsOf)]);
  const conditions = [
    ...code.conditions,
    ...statements.flatMap((each) => ("condition" in each ? each.condition : [])),
    ...nodes.flatMap((node) =>
      node.op === "and" || node.op === "or" || node.op === "not" || node.op === "if"
        ? node.operands.slice(0, node.op === "if" ? 1 : undefined)
        : [],
    ),
  ];
  return [
    ...new Set([
      ...nodes.filter(({ op }) => isComparison(op) || op === "state"),
      ...conditions.filter(({ op }) => op === "variable" || op === "field" || op === "local"),
    ]),
  ];
}

/** Whether it only asks if there is a value. */
export function testsForNull(test: Expression): boolean {
  return "operands" in test && test.operands.some(isNull);
}

function isOrdering({ op }: Expression): boolean {
  return isComparison(op) && op !== "==" && op !== "!=";
}

export function sidesOf(test: Expression): TestSide[] {
  const sides: Side[] = isOrdering(test) ? ["below", "at", "above"] : ["at", "apart"];
  return sides.map((side) => [test, side]);
}

export function testedIn({ details = [] }: Happening): Tested[] {
  return details.filter((each) => each.kind === "test");
}

export function sidesIn(happened: readonly Happening[]): TestSide[] {
  return happened.flatMap(testedIn).map(({ test, left, right }) => {
    if (left === right) return [test, "at"];
    return [test, !isOrdering(test) ? "apart" : (left as number) < (right as number) ? "below" : "above"];
  });
}

/** Counts how often each goal has been added. */
export class GoalTally {
  readonly #counts = new Map<Goal[0], Map<Goal[1], number>>();

  add(goals: readonly Goal[], times = 1): void {
    for (const [owner, goal] of goals) {
      const own = this.#counts.get(owner) ?? new Map<Goal[1], number>();
      this.#counts.set(owner, own.set(goal, (own.get(goal) ?? 0) + times));
    }
  }

  has([owner, goal]: Goal): boolean {
    return Boolean(this.#counts.get(owner)?.get(goal));
  }
}
