import type { Expression } from "../../model/code/tree.ts";
import { isInBounds, type Value } from "../../model/values.ts";
import { keyOfData } from "../../system/running/happening.ts";
import type { SystemPart } from "../../system/system-part.ts";
import { type Side, type Tested, testedIn } from "./goal-tally.ts";
import type { Outcome, Setting, TryStep } from "./try-step.ts";
import { unreadEffect } from "./unread-code.ts";

// A model's own values often keep a comparison far from its threshold: a pressure of 110 never meets a limit of 100. So
// a step is taken again with one value changed, until the comparison comes out just below, at, and just above.

/** For one test: at how many steps it is looked at, and how many of each step's values are changed. */
const MOST_STEPS = 60;
const MOST_SETTINGS = 12;
/** A varied step is varied again for the tests that only it comes to. */
const MOST_CHANGES = 4;
const MOST_ROUNDS = 6;

/** How near a step has come to a test's threshold, in units of the last digit of the two numbers. */
interface Approach {
  side: Side;
  gap: number;
}

/** Knows on which sides each test has been tried, and finds the steps that try it on the others. */
export class StepVarier {
  readonly #gaps = new Map<Expression, Map<Side, number>>();
  readonly #looks = new Map<Expression, number>();

  /** A side counts only where the test decides something. In `a > 3 and b > 5`, the first does not while `b` is 0. */
  note(tryStep: TryStep, outcome: Outcome): void {
    for (const { tested } of testsOf(outcome)) {
      const approach = approachOf(tested);
      if (!approach || !this.#isNearer(tested.test, approach) || !decides(tryStep, outcome, tested.test)) continue;
      const gaps = this.#gaps.get(tested.test) ?? new Map<Side, number>();
      this.#gaps.set(tested.test, gaps.set(approach.side, approach.gap));
    }
  }

  /** The ways to take this step that come nearer to a threshold than any so far. */
  vary(tryStep: TryStep, base: Outcome): Outcome[] {
    const found: Outcome[] = [];
    for (const { tested, part } of testsOf(base)) {
      const { test } = tested;
      const looks = this.#looks.get(test) ?? 0;
      if (this.#isTried(test, 1) || looks >= MOST_STEPS) continue;
      this.#looks.set(test, looks + 1);
      if (!decides(tryStep, base, test)) continue;
      for (const setting of settingsFor(base, part)) {
        for (const { outcome, approach } of tryValues(tryStep, base, setting, tested)) {
          if (!this.#isNearer(test, approach) || !decides(tryStep, outcome, test)) continue;
          this.note(tryStep, outcome);
          found.push(outcome);
        }
        if (this.#isTried(test, 1)) break;
      }
    }
    const further = found.filter(({ changes }) => changes.size < MOST_CHANGES);
    return [...found, ...further.flatMap((outcome) => this.vary(tryStep, outcome))];
  }

  isTriedOnEachSide(test: Expression): boolean {
    return this.#isTried(test, Number.MAX_VALUE);
  }

  #isTried(test: Expression, gap: number): boolean {
    const has = (side: Side): boolean => (this.#gaps.get(test)?.get(side) ?? Infinity) <= gap;
    return has("at") && (has("apart") || (has("below") && has("above")));
  }

  #isNearer(test: Expression, { side, gap }: Approach): boolean {
    return gap < (this.#gaps.get(test)?.get(side) ?? Infinity);
  }
}

/** Each test where the step first comes to it. One in an effect that is not compared shows nothing. */
function testsOf({ happened, ending }: Outcome): { tested: Tested; part?: SystemPart }[] {
  const first = new Map<Expression, { tested: Tested; part?: SystemPart }>();
  for (const happening of ending === "done" ? happened : []) {
    for (const tested of unreadEffect(happening) === "other" ? [] : testedIn(happening))
      if (!first.has(tested.test)) first.set(tested.test, { tested, part: happening.part });
  }
  return [...first.values()];
}

/** Nothing where only rounding parts the two numbers, since Python may round in another way. */
function approachOf({ left, right }: Tested): Approach | undefined {
  if (left === right) return { side: "at", gap: 0 };
  if (typeof left !== "number" || typeof right !== "number") return { side: "apart", gap: 0 };
  if (rounded(left) === rounded(right)) return undefined;
  return { side: left < right ? "below" : "above", gap: Math.round(Math.abs(left - right) / lastDigit(left, right)) };
}

function rounded(value: number): number {
  return Number(value.toPrecision(12));
}

/** 1 for whole numbers, and 0.01 for 2.25. A number that has no end is cut after its sixth digit. */
function lastDigit(...values: number[]): number {
  const places = values.map((value) => {
    const [digits = "", exponent] = Number(value.toPrecision(6)).toExponential().split("e");
    return (digits.split(".")[1]?.length ?? 0) - Number(exponent);
  });
  return 10 ** -Math.max(0, ...places);
}

function decides(tryStep: TryStep, outcome: Outcome, test: Expression): boolean {
  const other = tryStep(outcome.changes, test);
  return whatShows(other) !== whatShows(outcome);
}

/** All that a test of the step compares. */
function whatShows({ ending, happened, states, values, settings }: Outcome): string {
  const offers = happened.map(({ part, event, outcome, hasFailed, data, details = [] }) => [
    [part?.order, event, outcome, hasFailed, keyOfData(data)],
    details.flatMap((each) => (each.kind === "unheard" ? [each.send.kind, each.send.port, keyOfData(each.data)] : [])),
  ]);
  const changed = [...values].filter(([holder, value]) => settings.get(holder as Setting)?.value !== value);
  const shown = changed.map(([{ part, name }, value]) => [part.order, name, typeof value === "object" ? null : value]);
  return JSON.stringify([ending, offers, [...states.values()], shown]);
}

/** What the world gives comes first, since a step with that changed is still one of the model's own. Then the part's own. */
function settingsFor({ settings }: Outcome, part?: SystemPart): Setting[] {
  const rank = (setting: Setting): number => (isTheWorlds(setting) ? 0 : 2) + Number(!isOf(setting));
  const isOf = (setting: Setting): boolean => typeof setting === "string" || setting.part === part;
  return [...settings.keys()].sort((a, b) => rank(a) - rank(b)).slice(0, MOST_SETTINGS);
}

function isTheWorlds(setting: Setting): boolean {
  return typeof setting === "string" || Boolean(setting.variable.external);
}

interface Tried {
  outcome: Outcome;
  tested: Tested;
  approach: Approach;
}

/** The step with other values for one setting. Those that come nearest to the test's threshold are first. */
function tryValues(tryStep: TryStep, base: Outcome, setting: Setting, first: Tested): Tried[] {
  const { value, bounds = {} } = base.settings.get(setting) ?? {};
  const tried = new Map<Value, Tried | undefined>();
  function attempt(other: Value): Tested | undefined {
    if (other === value) return first;
    if (!tried.has(other) && isInBounds(bounds, other)) {
      const outcome = tryStep(new Map([...base.changes, [setting, other]]));
      const tested = testsOf(outcome).find((each) => each.tested.test === first.test)?.tested;
      const approach = tested && approachOf(tested);
      tried.set(other, approach && { outcome, tested, approach });
    }
    return tried.get(other)?.tested;
  }

  // A program is true only for the texts that its variables can hold, and keeps whole numbers whole.
  if (typeof value === "boolean") attempt(!value);
  else if (bounds.values && (typeof value === "number" || isTheWorlds(setting))) bounds.values.forEach(attempt);
  else if (typeof value === "number" && typeof first.left === "number" && typeof first.right === "number") {
    const isWhole = !isTheWorlds(setting) && Number.isInteger(value);
    const [low = -Infinity, high = Infinity] = bounds.range ?? [];
    const fit = (wanted: number): number[] =>
      (isWhole ? [Math.floor(wanted), Math.ceil(wanted)] : [wanted]).map((each) => Math.min(high, Math.max(low, each)));
    const at = solve(attempt, fit, value, 0) ?? first;
    const digit = lastDigit(at.left as number, at.right as number);
    for (const difference of [-digit, digit]) solve(attempt, fit, value, difference);
  }
  return [...tried.values()].filter((each) => each !== undefined).sort((a, b) => a.approach.gap - b.approach.gap);
}

/**
 * Looks by the secant method for the value at which the test's left number is this much more than its right one. `fit`
 * gives the allowed values nearest to a number. Returns the last test that it has come to.
 */
function solve(
  attempt: (value: number) => Tested | undefined,
  fit: (wanted: number) => number[],
  from: number,
  difference: number,
): Tested | undefined {
  const missAt = (value: number): number => {
    const { left, right } = attempt(value) ?? {};
    return typeof left === "number" && typeof right === "number" ? rounded(left - right) - difference : Number.NaN;
  };
  const near = [1, -1, 0.001, -0.001].flatMap((step) => fit(rounded(from + step)));
  let last = from;
  let value = near.find((each) => Math.abs(missAt(each) - missAt(from)) > 0);
  for (let round = 0; value !== undefined && round < MOST_ROUNDS; round++) {
    const wanted: number = value - (missAt(value) * (value - last)) / (missAt(value) - missAt(last));
    last = value;
    // Adding zero turns -0 into 0.
    const options: number[] = Number.isFinite(wanted) ? fit(rounded(wanted)).map((each) => each + 0) : [];
    value = options
      .filter((each) => Number.isFinite(missAt(each)))
      .sort((a, b) => Math.abs(missAt(a)) - Math.abs(missAt(b)))[0];
  }
  return attempt(value ?? last);
}
