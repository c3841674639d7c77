import { EMPTY } from "../symbolic/sets.ts";
import { type Asked, ConditionTest } from "./condition-test.ts";
import { type Decision, withoutRun } from "./find-goal.ts";
import { SETS_FROM } from "./race.ts";
import type { Space } from "./space.ts";

// Sets cannot hold time. But if each timer may fire at any moment, the parts can do all that they really can, and more.
// So a condition that never holds then never holds at all, and most that rest on no delay are proved in this way.

/** The search with time goes this many times as far as a plain one would before the first try. */
const HEAD_START = 10;
/** The work of each try. In between, the search with time grows by as much, so that neither wastes much of the other's. */
const TRIES = [6_000_000, 48_000_000, 384_000_000] as const;

/**
 * A proof that the condition never holds, where the search with time grows large and one without gives it. `timeless`
 * makes a space of the same cone without time, which stops after this much work.
 */
export function proveWithoutTime(timed: Space, asked: Asked, timeless: (work: number) => Space): Decision | undefined {
  const { search } = timed;
  const test = new ConditionTest(timed.stepper, asked);
  const first = HEAD_START * (search.budget.limits.setsFrom ?? SETS_FROM);
  for (const work of TRIES) {
    const size = (first * work) / TRIES[0];
    const last = search.find((here, index) => index >= size || test.at(here) !== "no");
    const isOpen = last === undefined ? timed.stop !== undefined : last >= size;
    if (!isOpen || search.budget.isOutOfTime) return undefined;
    const space = timeless(work);
    if (mayHold(space, new ConditionTest(space.stepper, asked))) return undefined;
    if (space.isWhole) return withoutRun(space);
    if (space.hasGaps || space.runaways.length > 0 || space.search.budget.isFull) return undefined;
  }
  return undefined;
}

function mayHold(space: Space, test: ConditionTest): boolean {
  const { search } = space;
  let next = 0;
  function isSeen(): boolean {
    while (next < search.count && test.at(search.select(next)) === "no") next++;
    return next < search.count;
  }
  return space.explore(isSeen, (sets) => test.within(sets, sets.all ?? EMPTY, true) !== EMPTY) ?? isSeen();
}
