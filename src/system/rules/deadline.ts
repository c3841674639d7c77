import { showTime } from "../../model/time.ts";
import { findCondition } from "../search/find-goal.ts";
import { constantOf } from "../time/zone.ts";
import { findEndlessWait, unlessTimeStands } from "./endless-wait.ts";
import { brokenIn, saysMissed } from "./obligation.ts";
import type { Breach, RuleQuestion } from "./rule-question.ts";

/** For each of the two searches that only add the longest delay to a message. */
const WORK_FOR_THE_LONGEST = 100_000_000;

/** Looks for a run in which the trigger holds, and the rule's condition does not within so many microseconds. */
export function findMissedDeadline(question: RuleQuestion, within: number): Breach {
  const { rule } = question;
  const { space, obligation } = question.watch({ release: question.asked.condition, within });
  const decision = findCondition(space, brokenIn(space));
  if (!decision.steps) return unlessTimeStands(question, space, obligation);
  return { ...decision, says: saysMissed(rule, decision.openedAt ?? 0, within) };
}

/** A sentence on how long the rule's condition can take. Nothing if that cannot be told. */
export function describeLongestDelay(question: RuleQuestion): string | undefined {
  const work = WORK_FOR_THE_LONGEST;
  const { answer } = findEndlessWait(question, [], work);
  if (answer !== "none") return answer === "found" ? "It may never hold." : undefined;

  const { space } = question.watch({ release: question.asked.condition, within: Number.POSITIVE_INFINITY }, { work });
  const { search, timed } = space;
  const clock = space.stepper.runner.slots.clocks.length - 1;
  const longest = { real: 0, any: 0 };
  search.find((here, index) => {
    const { clocks = [], zone } = timed?.timingAt(here) ?? {};
    const delay = zone && clocks.includes(clock) ? constantOf(zone.at(clocks.indexOf(clock), 0)) : 0;
    longest.any = Math.max(longest.any, delay);
    if (search.isReal(index)) longest.real = longest.any;
    return false;
  });
  const isExact = space.isWhole && longest.real === longest.any;
  return `It can take ${showTime(longest.real)}${isExact ? "" : ", or perhaps longer"}.`;
}
