import type { Cause } from "../causes.ts";
import { lacksInitialState } from "../running/played.ts";
import type { SetSearch } from "../symbolic/set-search.ts";
import { EMPTY, type Node } from "../symbolic/sets.ts";
import type { ConditionTest } from "./condition-test.ts";
import { faultsIn } from "./faults.ts";
import type { Space } from "./space.ts";
import { noteOnLength, type ToldRun, tellRunInto } from "./tell-run.ts";
import { firstTimedTrap, type TimedTrap } from "./timed-traps.ts";
import { firstTrap, firstUnsure } from "./traps.ts";

/** `found` has a run that needs no opaque choice, and `none` is a proof whichever way those go. */
export interface Decision extends Partial<Pick<ToldRun, "steps" | "loopFrom" | "openedAt">> {
  answer: "found" | "none" | "unknown";
  /** Where the run leaves the parts that matter, each as `PART=STATE` or `VARIABLE=VALUE`. */
  states: string[];
  /** Those that the run has. */
  faults?: string[];
  /** How many the searches have seen. */
  configurations: bigint;
  /** Why the answer is unknown, or what a run that was found may have left out. */
  caveats: string[];
}

/** What is looked for, in one configuration and in a set. */
export type Sought = Pick<ConditionTest, "at" | "within"> & Partial<Pick<ConditionTest, "moveAt">>;

/** A run to a configuration that passes the test, or else to one that might. */
export function findCondition(space: Space, test: Sought): Decision {
  const { search } = space;
  const runTo = (here: Int32Array, isFound: boolean): Decision =>
    withRun(space, space.runTo(here, ...(test.moveAt ? [test.moveAt(here)] : [])), isFound);
  let next = 0;
  let real: number | undefined;
  let might: number | undefined;
  function isSettled(): boolean {
    for (; real === undefined && next < search.count; next++) {
      const truth = test.at(search.select(next));
      if (truth !== "no") might ??= next;
      if (truth === "yes" && search.isReal(next)) real = next;
    }
    return real !== undefined || (might !== undefined && !search.isReal(next - 1));
  }
  const bySets = space.explore(isSettled, (sets) => {
    const holding = test.within(sets, sets.real as Node, false);
    if (holding !== EMPTY) return runTo(sets.nearest(holding), true);
    const mayHold = test.within(sets, sets.all as Node, true);
    return unlessPlainKnowsMore(
      sets,
      () => (mayHold === EMPTY ? withoutRun(space) : runTo(sets.nearest(mayHold), false)),
      mayHold === EMPTY && space.isWhole,
    );
  });
  const index = real ?? might;
  return bySets ?? (index === undefined ? withoutRun(space) : runTo(search.select(index).slice(), real !== undefined));
}

/** Of opaque choices and of values out of range, the plain search can tell more. So it gets what is not proved, if that fits. */
function unlessPlainKnowsMore(sets: SetSearch, decide: () => Decision, isProved: boolean): Decision | undefined {
  return isProved || sets.count > sets.budget.limits.configurations ? decide() : undefined;
}

function findTrapInSets(space: Space, test: ConditionTest, search: SetSearch): Decision | undefined {
  const { sets, flows } = search;
  const all = search.all as Node;
  const lostOf = (wanted: Node, isCertainOnly: boolean): Node =>
    sets.without(all, search.leadingTo(wanted, isCertainOnly));
  if (space.hasGaps) return unlessPlainKnowsMore(search, () => withoutRun(space), false);
  const traps = lostOf(test.within(search, all, true), false);
  if (sets.both(traps, search.real as Node) !== EMPTY) return withRun(space, space.runTo(search.nearest(traps)), true);
  const isOpen = flows.legs.hasUncertain || test.doubts.size > 0;
  const unsure = traps || (isOpen ? lostOf(test.within(search, all, false), true) : EMPTY);
  if (unsure === EMPTY) return withoutRun(space);
  const causes = [...space.uncertainties, ...test.doubts];
  return unlessPlainKnowsMore(search, () => withRun(space, space.runTo(search.nearest(unsure)), false, causes), false);
}

/** A run to a configuration from which the test can never be passed. */
export function findTrap(space: Space, test: ConditionTest): Decision {
  const { search, timed } = space;
  const bySets = space.explore(
    () => false,
    (sets) => findTrapInSets(space, test, sets),
  );
  if (bySets) return bySets;
  // A step that is not known could be the way out of a trap.
  if (space.hasGaps) return withoutRun(space);
  const mayHold = (here: Int32Array): boolean => test.at(here) !== "no";
  const holds = (here: Int32Array): boolean => test.at(here) === "yes";
  const racing = timed?.timings.all.some(({ clocks }) => clocks.length > 2) ? timed : undefined;
  const wholly = (index?: number): TimedTrap | undefined => (index === undefined ? undefined : { index, timings: [] });

  const trap =
    wholly(firstTrap(search, mayHold)) ??
    (space.isWhole ? racing && firstTimedTrap(space, racing, mayHold, false) : undefined);
  if (trap) return withRun(space, runInto(space, trap), search.isReal(trap.index));
  if (!space.isWhole || !(search.hasUncertainSteps || test.doubts.size > 0)) return withoutRun(space);
  const unsure = racing ? firstTimedTrap(space, racing, holds, true) : wholly(firstUnsure(search, holds));
  if (!unsure || !space.isWhole) return withoutRun(space);
  return withRun(space, runInto(space, unsure), false, [...space.uncertainties, ...test.doubts]);
}

function runInto(space: Space, { index, timings }: TimedTrap): ToldRun {
  return timings.length > 0
    ? tellRunInto(space.stepper, space.search.movesTo(index), timings)
    : space.runTo(space.search.select(index));
}

/** The slots must hold the end of the run. `causes` say why it is not sure. */
export function withRun(space: Space, run: ToldRun, isFound: boolean, causes: Cause[] = run.causes): Decision {
  const { steps, loopFrom, openedAt, played } = run;
  return {
    answer: isFound ? "found" : "unknown",
    steps,
    loopFrom,
    openedAt,
    states: space.describeSlots(),
    faults: faultsIn(played),
    configurations: space.count,
    caveats: isFound
      ? [...Array.from(space.stepper.runner.unstarted, lacksInitialState), ...noteOnLength(run)]
      : [...new Set([...space.describe(causes), ...space.caveats()])],
  };
}

export function withoutRun(space: Space): Decision {
  return {
    answer: space.isWhole ? "none" : "unknown",
    states: [],
    configurations: space.count,
    caveats: space.caveats(),
  };
}
