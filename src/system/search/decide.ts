import { type Expression, joined } from "../../model/code/tree.ts";
import { append, closure, groupBy, required } from "../../model/collections.ts";
import { possibleStates } from "../../statechart/possible-states.ts";
import { behaviorOf } from "../behavior.ts";
import { coneOfQuestion } from "../cones/idle-timers.ts";
import type { Factor, InfluencedCone } from "../cones/influence.ts";
import { joinRuns, lengthOf } from "../running/run.ts";
import type { SystemPart } from "../system-part.ts";
import { type Asked, ConditionTest } from "./condition-test.ts";
import type { Explorer } from "./explorer.ts";
import { type FaultLimit, faultMonitor, hasFaults } from "./faults.ts";
import { type Decision, findCondition, findTrap } from "./find-goal.ts";
import type { Space } from "./space.ts";
import { proveWithoutTime } from "./without-time.ts";

/** What is looked for: a configuration in which a condition holds, or one from which it never can. */
export type Goal = "condition" | "trap";

type Shared = Factor | string;

/** Searches apart for each piece of the condition that is about parts of its own. */
export function decide(explorer: Explorer, goal: Goal, asked: Asked, faults?: FaultLimit, isNegated = false): Decision {
  const { influence } = explorer;
  const { part, condition } = asked;
  const decideOn = (piece: Expression, negates = isNegated): Decision =>
    decide(explorer, goal, { ...asked, condition: piece }, faults, negates);
  if (condition.op === "not") return decideOn(condition.operands[0] as Expression, !isNegated);
  const coneOf = (piece: Expression): InfluencedCone => coneOfQuestion(influence, { part, condition: piece });
  if (condition.op === "and" || condition.op === "or") {
    const { op, operands } = condition;
    const isAnd = (op === "and") !== isNegated;
    // One way to one side of an `or` is enough, even where the sides share parts.
    const groups =
      goal === "condition" && !isAnd
        ? groupsOfOneCone(operands, coneOf)
        : independentGroups(operands, (piece) => sharedBy(coneOf(piece), faults));
    if (groups.length > 1) {
      const pieces = groups.map((group) => () => decideOn(joined(op, group)));
      // An `or` is out of reach only where all its sides are, and an `and` as soon as one is.
      return isAnd === (goal === "condition") ? findAll(pieces) : findAny(pieces);
    }
  }
  const whole: Asked = { ...asked, condition: isNegated ? { op: "not", operands: [condition] } : condition };
  const cone = coneOf(condition);
  const time = goal === "condition" ? "reach" : "traps";
  const space = explorer.spaceOf(cone, { question: whole, monitor: faultMonitor(cone, faults), time });
  const timeless = (work: number): Space =>
    explorer.timelessSpaceOf(cone, { question: whole, monitor: faultMonitor(cone, faults), work });
  const proof = goal === "condition" && space.timed && proveWithoutTime(space, whole, timeless);
  if (proof) return proof;
  const decision = (goal === "condition" ? findCondition : findTrap)(space, new ConditionTest(space.stepper, whole));
  const isRuledOut =
    decision.answer === "unknown" &&
    space.observations.doubts.size > 0 &&
    goal === "condition" &&
    needsImpossibleState(part, whole.condition);
  return isRuledOut ? { ...decision, answer: "none", steps: undefined, caveats: [] } : decision;
}

/** Whether the condition needs a state to which no arrow leads. No code can get a machine there, whatever it does. */
function needsImpossibleState(part: SystemPart, condition: Expression): boolean {
  if (condition.op === "and") return condition.operands.some((each) => needsImpossibleState(part, each));
  if (condition.op === "or") return condition.operands.every((each) => needsImpossibleState(part, each));
  if (condition.op !== "state") return false;
  const { chart } = behaviorOf(part.below(condition.part));
  // A tg-model effect can put its part into any state.
  if (chart.root.defaults.length === 0 || chart.semantics.nesting === "draws") return false;
  return !possibleStates(chart).states.has(chart.stateOf(condition.state));
}

function groupsOfOneCone(pieces: readonly Expression[], coneOf: (piece: Expression) => InfluencedCone): Expression[][] {
  const keyOf = (piece: Expression): string => {
    const { machines, variables } = coneOf(piece);
    return JSON.stringify([machines.map(({ order }) => order), variables.map(({ part, name }) => [part.order, name])]);
  };
  return [...groupBy(pieces, keyOf).values()];
}

/** What a cone can have in common with another. All timers share the time, and all faults their limit. */
function sharedBy(cone: InfluencedCone, faults?: FaultLimit): Shared[] {
  const time = cone.timers.length > 0 ? "time" : [];
  return [[...cone.factors], time, faults && hasFaults(cone) ? "faults" : []].flat();
}

/** The pieces in groups, no two of which have anything in common. */
function independentGroups(pieces: readonly Expression[], factorsOf: (piece: Expression) => Shared[]): Expression[][] {
  const cones = new Map(pieces.map((piece) => [piece, factorsOf(piece)]));
  const byFactor = new Map<Shared, Expression[]>();
  for (const [piece, factors] of cones) for (const factor of factors) append(byFactor, factor, piece);
  // Each factor's list is emptied as it is read, so that it is read once.
  const sharing = (piece: Expression): Expression[] =>
    required(cones, piece).flatMap((factor) => required(byFactor, factor).splice(0));
  const groups: Expression[][] = [];
  for (const piece of cones.keys()) {
    const group = [...closure([piece], sharing)];
    for (const each of group) cones.delete(each);
    groups.push(group);
  }
  return groups;
}

function findAll(pieces: readonly (() => Decision)[]): Decision {
  const decisions: Decision[] = [];
  for (const piece of pieces) {
    decisions.push(piece());
    if (decisions.at(-1)?.answer === "none") return { ...summarize(decisions), answer: "none", caveats: [] };
  }
  if (decisions.some(({ steps }) => !steps)) return summarize(decisions);
  return {
    ...summarize(decisions),
    answer: decisions.every(({ answer }) => answer === "found") ? "found" : "unknown",
    steps: joinRuns(decisions.map(({ steps = [] }) => steps)),
    states: decisions.flatMap(({ states }) => states),
    faults: decisions.flatMap(({ faults = [] }) => faults).sort(),
  };
}

function findAny(pieces: readonly (() => Decision)[]): Decision {
  const decisions = pieces.map((piece) => piece());
  const summary = summarize(decisions);
  const withRuns = decisions
    .filter(({ steps }) => steps)
    .sort((a, b) => lengthOf(a.steps ?? []) - lengthOf(b.steps ?? []));
  const best = withRuns.find(({ answer }) => answer === "found") ?? withRuns[0];
  if (best) return { ...best, configurations: summary.configurations };
  return decisions.every(({ answer }) => answer === "none") ? { ...summary, answer: "none" } : summary;
}

function summarize(decisions: readonly Decision[]): Decision {
  const configurations = decisions.reduce((sum, decision) => sum + decision.configurations, 0n);
  const caveats = [...new Set(decisions.flatMap((decision) => decision.caveats))];
  return { answer: "unknown", states: [], configurations, caveats };
}
