import { append, closure, groupBy, required } from "../../model/collections.ts";
import { atomsOf, evaluate, join, mapAtoms, spellName } from "../../model/condition.ts";
import { joinRuns, type RunStep } from "../running/run.ts";
import { innermostNames, type PartCondition, type SystemPart } from "../system-part.ts";
import type { Explorer } from "./explorer.ts";
import { firstTrap } from "./first-trap.ts";
import type { Space } from "./space.ts";

/** What is looked for: a configuration in which a condition holds, or one from which it never can. */
export type Goal = "condition" | "trap";

export interface Decision {
  answer: "found" | "none" | "unknown";
  /** A shortest run to what was found. */
  steps: RunStep[];
  /** Where that run leaves the parts that matter, each as `PART=STATE`. */
  states: string[];
  /** How many the searches have seen. */
  configurations: number;
  /** Why the answer is unknown, or what a run that was found may have left out. */
  caveats: string[];
}

/** Searches apart for each piece of the condition that is about parts of its own. */
export function decide(explorer: Explorer, goal: Goal, condition: PartCondition, isNegated = false): Decision {
  if (condition.op === "not") return decide(explorer, goal, condition.operand, !isNegated);
  const coneOf = (piece: PartCondition): SystemPart[] =>
    explorer.influence.coneOf(atomsOf(piece).map(({ part }) => part));
  if (condition.op !== "atom") {
    const { op, operands } = condition;
    const isAnd = (op === "and") !== isNegated;
    // One way to one side of an `or` is enough, even where the sides share parts.
    const groups =
      goal === "condition" && !isAnd
        ? [
            ...groupBy(operands, (operand) =>
              coneOf(operand)
                .map(({ order }) => order)
                .join(),
            ).values(),
          ]
        : independentGroups(operands, coneOf);
    if (groups.length > 1) {
      const pieces = groups.map((group) => () => decide(explorer, goal, join(op, group), isNegated));
      // An `or` is out of reach only where all its sides are, and an `and` as soon as one is.
      return isAnd === (goal === "condition") ? findAll(pieces) : findAny(pieces);
    }
  }
  return search(explorer.spaceOf(coneOf(condition)), goal, condition, isNegated);
}

function search(space: Space, goal: Goal, condition: PartCondition, isNegated: boolean): Decision {
  const { here, stepper } = space;
  const watched = mapAtoms(condition, (atom) => {
    const { field, holdsAt } = stepper.runner.members.watch(atom);
    const [word, shift, mask] = stepper.packing.placeOf(field);
    return () => holdsAt(((here[word] as number) >>> shift) & mask);
  });
  const holdsNow = (holds: () => boolean): boolean => holds();
  const isWanted = (): boolean => evaluate(watched, holdsNow) !== isNegated;
  const index = goal === "condition" ? space.find(isWanted) : firstTrap(space, isWanted);
  const { count: configurations, caveats, doubts } = space;
  // A send that is not known could be the way out of a trap.
  if (index === undefined || (goal === "trap" && doubts.length > 0))
    return { answer: caveats.length > 0 ? "unknown" : "none", steps: [], states: [], configurations, caveats };
  const steps = space.runTo(index);
  return { answer: "found", steps, states: statesAt(space, index), configurations, caveats: doubts };
}

/** Each part's innermost states in one configuration, spelled as in a condition. */
export function statesAt(space: Space, index: number): string[] {
  const { members } = space.stepper.runner;
  space.load(index);
  return members.all.flatMap((member) => {
    const { path } = member.part;
    const prefix = path && `${path.split(".").map(spellName).join(".")}=`;
    return innermostNames(members.configurationOf(member).active).map((name) => prefix + spellName(name));
  });
}

/** The pieces in groups, no two of which have a part in common. */
function independentGroups(
  pieces: readonly PartCondition[],
  coneOf: (piece: PartCondition) => SystemPart[],
): PartCondition[][] {
  const cones = new Map(pieces.map((piece) => [piece, coneOf(piece)]));
  const byPart = new Map<SystemPart, PartCondition[]>();
  for (const [piece, cone] of cones) for (const part of cone) append(byPart, part, piece);
  // Each part's list is emptied as it is read, so that it is read once.
  const sharing = (piece: PartCondition): PartCondition[] =>
    required(cones, piece).flatMap((part) => required(byPart, part).splice(0));
  const groups: PartCondition[][] = [];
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
  if (decisions.some(({ answer }) => answer === "unknown")) return summarize(decisions);
  const steps = joinRuns(decisions.map((decision) => decision.steps));
  return { ...summarize(decisions), answer: "found", steps, states: decisions.flatMap(({ states }) => states) };
}

function findAny(pieces: readonly (() => Decision)[]): Decision {
  const decisions = pieces.map((piece) => piece());
  const lengthOf = ({ steps }: Decision): number => steps.length - Number(Boolean(steps[0]?.start));
  const [shortest] = decisions.filter(({ answer }) => answer === "found").sort((a, b) => lengthOf(a) - lengthOf(b));
  const summary = summarize(decisions);
  if (shortest) return { ...shortest, configurations: summary.configurations };
  return decisions.every(({ answer }) => answer === "none") ? { ...summary, answer: "none" } : summary;
}

function summarize(decisions: readonly Decision[]): Decision {
  const configurations = decisions.reduce((sum, decision) => sum + decision.configurations, 0);
  const caveats = [...new Set(decisions.flatMap((decision) => decision.caveats))];
  return { answer: "unknown", steps: [], states: [], configurations, caveats };
}
