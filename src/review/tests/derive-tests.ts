import { behaviorOf } from "../../system/behavior.ts";
import type { InfluencedCone } from "../../system/cones/influence.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { Explorer } from "../../system/search/explorer.ts";
import type { Space } from "../../system/search/space.ts";
import { hasMachine, type SystemPart } from "../../system/system-part.ts";
import { type TransitionWords, transitionWords } from "../transition-words.ts";
import { scenarioCoverage } from "./scenario-coverage.ts";
import { type Tour, tourCone } from "./tour-cone.ts";
import { type PartTransition, TransitionTally, transitionsIn } from "./transition-tally.ts";

/** `part` is a path from below the root, as in a step. */
export type NamedTransition = { part: string } & TransitionWords;
export type UnfiredTransition = NamedTransition & { reason: string };

export interface DerivedTests {
  model: OpenedModel;
  runs: Tour[];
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

/** A small set of runs that together fire every transition that can fire. */
export function deriveTests(model: OpenedModel): DerivedTests {
  const system = model.system();
  const explorer = new Explorer(system, model.limits);
  const fired = new TransitionTally();
  const tours: Tour[][] = [];
  const unfired = new Map<SystemPart, Unfired[]>();
  for (const cone of conesOf(explorer)) {
    const toured = tourCone(explorer, cone, fired);
    tours.push(toured.tours);
    // Cones overlap, and a proof from any of them will do.
    for (const part of cone.machines) {
      if (unfired.get(part)?.every(({ isProven }) => isProven)) continue;
      const left = transitionsIn(part).filter((each) => !fired.has(each));
      unfired.set(part, toured.space ? left.map((each) => explain(each, toured.space as Space)) : []);
    }
  }

  const machines = system.parts.filter(hasMachine);
  const all = machines.flatMap(transitionsIn);
  const covered = all.filter((each) => fired.has(each));
  const left = machines.flatMap((part) => unfired.get(part) ?? []).filter(({ subject }) => !fired.has(subject));
  const listed = (areProven: boolean): UnfiredTransition[] =>
    left.flatMap(({ subject, reason, isProven }) => (isProven === areProven ? { ...nameOf(subject), reason } : []));
  const scenarios = scenarioCoverage(model);
  const missed = covered.filter((each) => !scenarios.fired.has(each));
  return {
    model,
    runs: withoutNeedless(tours.flat(), fired),
    transitions: all.length,
    fired: covered.length,
    cannotFire: listed(true),
    undecided: listed(false),
    scenarios: { ...scenarios, fired: covered.length - missed.length, missed: missed.map(nameOf) },
  };
}

export function nameOf([part, transition]: PartTransition): NamedTransition {
  return { part: part.path, ...transitionWords(behaviorOf(part).machine, transition) };
}

/** Together they hold every machine, and each runs the same with or without the rest. */
function conesOf({ system, influence }: Explorer): InfluencedCone[] {
  const groups = influence.groups();
  const grouped = new Set(groups.flat());
  const alone = system.parts.filter((part) => hasMachine(part) && !grouped.has(part));
  return [...groups.flatMap((group) => influence.widestCones(group)), ...alone.map((part) => influence.coneOf([part]))];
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

/** Leaves out each run whose transitions the remaining ones fire too. */
function withoutNeedless(tours: readonly Tour[], fired: TransitionTally): Tour[] {
  return tours.filter(({ fires }) => {
    fired.add(fires, -1);
    const isNeeded = fires.some((each) => !fired.has(each));
    if (isNeeded) fired.add(fires);
    return isNeeded;
  });
}
