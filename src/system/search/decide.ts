import { type Expression, joined } from "../../model/code/tree.ts";
import { append, closure, groupBy, required } from "../../model/collections.ts";
import { possibleStates } from "../../statechart/possible-states.ts";
import { behaviorOf } from "../behavior.ts";
import type { Factor, InfluencedCone } from "../cones/influence.ts";
import { lacksInitialState } from "../running/play.ts";
import { joinRuns, lengthOf, type RunStep } from "../running/run.ts";
import type { SystemPart } from "../system-part.ts";
import { type Asked, ConditionTest } from "./condition-test.ts";
import type { Explorer } from "./explorer.ts";
import type { Space } from "./space.ts";
import { firstTrap, firstUnsure } from "./traps.ts";

/** What is looked for: a configuration in which a condition holds, or one from which it never can. */
export type Goal = "condition" | "trap";

/** `found` has a run that needs no opaque choice, and `none` is a proof whichever way those go. */
export interface Decision {
  answer: "found" | "none" | "unknown";
  /** A shortest run to what was found, or to what might be. */
  steps?: RunStep[];
  /** Where that run leaves the parts that matter, each as `PART=STATE` or `VARIABLE=VALUE`. */
  states: string[];
  /** How many the searches have seen. */
  configurations: number;
  /** Why the answer is unknown, or what a run that was found may have left out. */
  caveats: string[];
}

/** Searches apart for each piece of the condition that is about parts of its own. */
export function decide(explorer: Explorer, goal: Goal, asked: Asked, isNegated = false): Decision {
  const { influence } = explorer;
  const { part, condition } = asked;
  const decideOn = (piece: Expression, negates = isNegated): Decision =>
    decide(explorer, goal, { ...asked, condition: piece }, negates);
  if (condition.op === "not") return decideOn(condition.operands[0] as Expression, !isNegated);
  const coneOf = (piece: Expression): InfluencedCone => influence.coneOf(influence.readBy(part, piece));
  if (condition.op === "and" || condition.op === "or") {
    const { op, operands } = condition;
    const isAnd = (op === "and") !== isNegated;
    // One way to one side of an `or` is enough, even where the sides share parts.
    const groups =
      goal === "condition" && !isAnd ? groupsOfOneCone(operands, coneOf) : independentGroups(operands, coneOf);
    if (groups.length > 1) {
      const pieces = groups.map((group) => () => decideOn(joined(op, group)));
      // An `or` is out of reach only where all its sides are, and an `and` as soon as one is.
      return isAnd === (goal === "condition") ? findAll(pieces) : findAny(pieces);
    }
  }
  const whole: Asked = { ...asked, condition: isNegated ? { op: "not", operands: [condition] } : condition };
  const space = explorer.spaceOf(coneOf(condition), whole);
  const decision = (goal === "condition" ? findCondition : findTrap)(space, new ConditionTest(space.stepper, whole));
  const isRuledOut =
    decision.answer === "unknown" &&
    space.observations.doubts.size > 0 &&
    goal === "condition" &&
    needsImpossibleState(part, whole.condition);
  return isRuledOut ? { ...decision, answer: "none", steps: undefined, caveats: [] } : decision;
}

function findCondition(space: Space, test: ConditionTest): Decision {
  const { search } = space;
  let might: number | undefined;
  const last = search.find((here, index) => {
    const truth = test.at(here);
    if (truth !== "no") might ??= index;
    return search.isReal(index) ? truth === "yes" : might !== undefined;
  });
  const isFound = last !== undefined && search.isReal(last);
  const index = isFound ? last : might;
  if (index === undefined) return withoutRun(space);
  const { steps, causes } = space.runTo(index, test.moveAt(search.select(index).slice()));
  const states = space.describeSlots();
  if (isFound)
    return {
      answer: "found",
      steps,
      states,
      configurations: search.count,
      caveats: Array.from(space.stepper.runner.unstarted, lacksInitialState),
    };
  return {
    answer: "unknown",
    steps,
    states,
    configurations: search.count,
    caveats: [...new Set([...space.describe(causes), ...space.caveats()])],
  };
}

function findTrap(space: Space, test: ConditionTest): Decision {
  const { search, observations } = space;
  search.finish();
  const trap = space.hasGaps ? undefined : firstTrap(search, (here) => test.at(here) !== "no");
  // A step that is not known could be the way out of a trap.
  if (space.hasGaps || (trap === undefined && !space.isWhole)) return withoutRun(space);
  const isOpen = search.hasUncertainSteps || test.doubts.size > 0;
  const index = trap ?? (isOpen ? firstUnsure(search, (here) => test.at(here) === "yes") : undefined);
  if (index === undefined || (trap === undefined && !space.isWhole)) return withoutRun(space);
  const isFound = trap !== undefined && search.isReal(trap);
  const { steps, causes } = space.runTo(index);
  const states = space.describeSlots();
  const why = trap === undefined ? [...observations.opaque, ...test.doubts] : causes;
  return {
    answer: isFound ? "found" : "unknown",
    steps,
    states,
    configurations: search.count,
    caveats: isFound ? [] : space.describe(why),
  };
}

function withoutRun(space: Space): Decision {
  return {
    answer: space.isWhole ? "none" : "unknown",
    states: [],
    configurations: space.search.count,
    caveats: space.caveats(),
  };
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

/** The pieces in groups, no two of which have anything in common. */
function independentGroups(
  pieces: readonly Expression[],
  coneOf: (piece: Expression) => InfluencedCone,
): Expression[][] {
  const cones = new Map(pieces.map((piece) => [piece, [...coneOf(piece).factors]]));
  const byFactor = new Map<Factor, Expression[]>();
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
  const configurations = decisions.reduce((sum, decision) => sum + decision.configurations, 0);
  const caveats = [...new Set(decisions.flatMap((decision) => decision.caveats))];
  return { answer: "unknown", states: [], configurations, caveats };
}
