import type { Expression } from "../../model/code/tree.ts";
import { closure } from "../../model/collections.ts";
import { behaviorOf } from "../../system/behavior.ts";
import type { InfluencedCone } from "../../system/cones/influence.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { playRun } from "../../system/running/play.ts";
import { type Played, stagesOf } from "../../system/running/played.ts";
import type { RunStep } from "../../system/running/run.ts";
import { Explorer } from "../../system/search/explorer.ts";
import type { Space } from "../../system/search/space.ts";
import type { System } from "../../system/system.ts";
import { byPartOrder, hasMachine, type SystemPart } from "../../system/system-part.ts";
import { type TransitionWords, transitionWords } from "../transition-words.ts";
import { type Goal, GoalTally, type PartTransition, takenIn, transitionsIn } from "./goal-tally.ts";
import { scenarioCoverage } from "./scenario-coverage.ts";
import { type Tour, tourCone } from "./tour-cone.ts";

/** `part` is a path from below the root, as in a step. */
export type NamedTransition = { part: string } & TransitionWords;
export type UnfiredTransition = NamedTransition & { reason: string };

export interface DerivedRun {
  steps: RunStep[];
  /** It has only the parts on which the run can act, so that many small runs of a large model stay cheap. */
  system: System;
  /** The start, and then each step. */
  played: Played[];
}

export interface DerivedTests {
  model: OpenedModel;
  runs: DerivedRun[];
  /** How many the parts have, and how many of those the runs fire. */
  transitions: number;
  fired: number;
  /** Each is proven never to fire. */
  cannotFire: UnfiredTransition[];
  /** No run was found, and there is no proof that none exists. */
  undecided: UnfiredTransition[];
  /** `missed` are those that the runs fire and that no passing scenario does. */
  scenarios: { declared: number; passed: number; fired: number; missed: NamedTransition[] };
}

const NOT_SHOWN = "A run was found for it, but does not fire it when it is simulated.";

/** A small set of runs that together fire every transition that can fire, and try the tests in its code on each side. */
export function deriveTests(model: OpenedModel): DerivedTests {
  const system = model.system();
  const explorer = new Explorer(system, model.limits);
  const fired = new GoalTally();
  const sought = new Set<Expression>();
  const tours: { run: DerivedRun; covers: Goal[] }[] = [];
  const unfired = new Map<SystemPart, Unfired[]>();
  for (const { cone, parts } of conesOf(explorer)) {
    const toured = tourCone(explorer, cone, fired, sought);
    for (const { steps, covers } of toured.tours) {
      const narrow = { ...system, parts };
      const run = { steps, system: narrow, played: playRun(narrow, { steps }) };
      // A run can move parts outside its cone too, as a broadcast does. Those then need no run of their own.
      const besides = shownIn(run).filter(([part]) => !cone.factors.has(part));
      fired.add(besides);
      tours.push({ run, covers: [...covers, ...besides] });
    }
    // Cones overlap, and a proof from any of them will do.
    for (const part of cone.machines) {
      if (unfired.get(part)?.every(({ isProven }) => isProven)) continue;
      const left = transitionsIn(part).filter((each) => !fired.has(each));
      unfired.set(part, toured.space ? left.map((each) => explain(each, toured.space as Space)) : []);
    }
  }

  const machines = system.parts.filter(hasMachine);
  const all = machines.flatMap(transitionsIn);
  const runs = withoutNeedless(tours, fired).map(({ run }) => run);
  // A search does not keep the time of a send that is started again while it waits, so only the simulation counts.
  const shown = new GoalTally();
  for (const run of runs) shown.add(shownIn(run));
  const covered = all.filter((each) => shown.has(each));
  const left = [
    ...machines.flatMap((part) => unfired.get(part) ?? []).filter(({ subject }) => !fired.has(subject)),
    ...all.filter((each) => fired.has(each)).map((subject) => ({ subject, isProven: false, reason: NOT_SHOWN })),
  ].filter(({ subject }) => !shown.has(subject));
  const listed = (areProven: boolean): UnfiredTransition[] =>
    left.flatMap(({ subject, reason, isProven }) => (isProven === areProven ? { ...nameOf(subject), reason } : []));
  const scenarios = scenarioCoverage(model);
  const missed = covered.filter((each) => !scenarios.fired.has(each));
  return {
    model,
    runs,
    transitions: all.length,
    fired: covered.length,
    cannotFire: listed(true),
    undecided: listed(false),
    scenarios: { ...scenarios, fired: covered.length - missed.length, missed: missed.map(nameOf) },
  };
}

function shownIn({ played }: DerivedRun): PartTransition[] {
  return played.flatMap(stagesOf).flatMap(({ starts = [], happened }) => takenIn([...starts, ...happened]));
}

export function nameOf([part, transition]: PartTransition): NamedTransition {
  return { part: part.path, ...transitionWords(behaviorOf(part).machine, transition) };
}

/** Together they hold every machine, and each runs the same with or without the rest. `parts` are all that its runs act on. */
function conesOf({ system, influence }: Explorer): { cone: InfluencedCone; parts: SystemPart[] }[] {
  const groups = influence.groups();
  const grouped = new Set(groups.flat());
  const alone = system.parts.filter((part) => hasMachine(part) && !grouped.has(part));
  return [...groups, ...alone.map((part) => [part])].flatMap((group) => {
    const senders = system.inputs.of(group.filter(hasMachine)).map(({ part }) => part);
    const parts = [...new Set([...closure(group, ({ children }) => children.values()), ...senders])].sort(byPartOrder);
    return influence.widestCones(group).map((cone) => ({ cone, parts }));
  });
}

interface Unfired {
  subject: PartTransition;
  reason: string;
  isProven: boolean;
}

function explain(subject: PartTransition, space: Space): Unfired {
  const [part, transition] = subject;
  const seen = space.observations.seenIn(part);
  if (seen.has(transition))
    return {
      subject,
      isProven: false,
      reason: "It was seen only in a step that is taken back, or with a number that was not tried.",
    };
  if (!space.isWhole) return { subject, isProven: false, reason: space.caveats().join(" ") };
  const reason = seen.has(behaviorOf(part).chart.stateOf(transition.from))
    ? "Its state is reached, but nothing sets it off there, or another transition always goes first."
    : "Its state is never reached.";
  return { subject, isProven: true, reason };
}

/** Leaves out each run whose goals the remaining ones cover too. */
function withoutNeedless<Run extends Pick<Tour, "covers">>(tours: readonly Run[], fired: GoalTally): Run[] {
  return tours.filter(({ covers }) => {
    fired.add(covers, -1);
    const isNeeded = covers.some((each) => !fired.has(each));
    if (isNeeded) fired.add(covers);
    return isNeeded;
  });
}
