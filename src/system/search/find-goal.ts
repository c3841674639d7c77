import type { Cause } from "../causes.ts";
import { lacksInitialState } from "../running/played.ts";
import type { ConditionTest } from "./condition-test.ts";
import { faultsIn } from "./faults.ts";
import type { Space } from "./space.ts";
import { type ToldRun, tellRunInto } from "./tell-run.ts";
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
  configurations: number;
  /** Why the answer is unknown, or what a run that was found may have left out. */
  caveats: string[];
}

/** A shortest run to a configuration that passes the test, or else to one that might. */
export function findCondition(space: Space, test: Pick<ConditionTest, "at"> & Partial<ConditionTest>): Decision {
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
  const onward = test.moveAt ? [test.moveAt(search.select(index).slice())] : [];
  return withRun(space, space.runTo(index, ...onward), isFound);
}

/** A shortest run to a configuration from which the test can never be passed. */
export function findTrap(space: Space, test: ConditionTest): Decision {
  const { search, timed } = space;
  search.finish();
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
  return timings.length > 0 ? tellRunInto(space.stepper, space.search.movesTo(index), timings) : space.runTo(index);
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
    configurations: space.search.count,
    caveats: isFound
      ? Array.from(space.stepper.runner.unstarted, lacksInitialState)
      : [...new Set([...space.describe(causes), ...space.caveats()])],
  };
}

export function withoutRun(space: Space): Decision {
  return {
    answer: space.isWhole ? "none" : "unknown",
    states: [],
    configurations: space.search.count,
    caveats: space.caveats(),
  };
}
