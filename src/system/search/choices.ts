import { closure, groupBy } from "../../model/collections.ts";
import { type Cause, Unknown } from "../causes.ts";
import type { Samples } from "../cones/samples.ts";
import type { Held } from "../running/slots.ts";
import type { Answer, GuardQuestion, Question, ValueQuestion, World } from "../running/world.ts";

/** One question of a step, and how one way has answered it. */
export interface Choice {
  answer: Answer;
  /** The answer's place among the options, and how many those are. */
  pick: number;
  options: number;
  /** Nobody can choose the answer: code that we cannot read gives it. */
  isOpaque: boolean;
  /** Set if so, and where the answer stands for all the numbers that are not tried. */
  cause: Cause | undefined;
  /** The last point that the way had come to. */
  point: number;
}

const NO_POINT = -1;
const NONE: readonly never[] = [];

const HOLDS = -1;
const FAILS = -2;

/** A guard's options depend on what it answered earlier in the step. This pick gives its answer whatever that was. */
export function answerAsPick({ answer: [question, value], pick }: Choice): number {
  return "holder" in question ? pick : value ? HOLDS : FAILS;
}

/** The world of a search. It gives the first questions of a step the answers that it is told to, and the rest their first. */
export class Choices implements World {
  /** Those of the present way. */
  made: Choice[] = [];
  point = NO_POINT;
  /** What else of a way's past matters to whoever watches it. Two ways are at one point only if that is alike too. */
  history = (): string | undefined => "";
  /** The present way has no history any more, so it does not branch. `hasPruned` says that of some way of this step. */
  isLost = false;
  hasPruned = false;
  hasBeenAt: World["hasBeenAt"] = undefined;
  readonly #samples: Samples;
  #picks: readonly number[] = NONE;
  /** The points in the middle of the step that its ways have come to, and which they have come to from which. */
  #points: Map<string, number> | undefined;
  #links: [from: number, to: number][] = [];

  constructor(samples: Samples) {
    this.#samples = samples;
  }

  /** Is called before the ways of each step. `isExploring` is false where one way is only taken again. */
  beginStep(isExploring: boolean): void {
    if (this.#points) this.#links = [];
    this.#points = undefined;
    this.hasPruned = false;
    this.hasBeenAt = isExploring ? this.#hasBeenAt : undefined;
  }

  /** `point` is that of the choice at which it departs from an earlier way. */
  beginWay(picks: readonly number[], point = NO_POINT): this {
    this.#picks = picks;
    this.point = point;
    this.isLost = false;
    if (this.made.length > 0) this.made = [];
    return this;
  }

  /** These points, and all from which some way has led to one. */
  leadingTo(points: readonly number[]): Set<number> {
    const into = groupBy(this.#links, ([, to]) => to);
    return closure(points, (point) => into.get(point)?.map(([from]) => from) ?? []);
  }

  holds(question: GuardQuestion): boolean {
    return this.#choose(question, question.assumed ? [true, false] : [false, true], question.cause) as boolean;
  }

  valueOf(question: ValueQuestion): Held {
    return this.#choose(question, this.#samples.optionsFor(question));
  }

  mayRelent(): boolean {
    return this.hasBeenAt !== undefined || this.made.length < this.#picks.length;
  }

  readonly #hasBeenAt = (describe: () => string): boolean => {
    // Up to its last given answer, a way only repeats the one from which it branches off.
    if (this.made.length < this.#picks.length) return false;
    this.#points ??= new Map();
    const history = this.isLost ? undefined : this.history();
    this.isLost = history === undefined;
    this.hasPruned ||= this.isLost;
    const key = this.made.some(({ cause }) => cause) + describe() + history;
    const known = this.#points.get(key);
    const point = known ?? this.#points.size;
    this.#points.set(key, point);
    this.#links.push([this.point, point]);
    this.point = point;
    return known !== undefined;
  };

  #choose(question: Question, options: readonly Held[], cause?: Cause): Held {
    // Where two stored numbers have come as near as doubles can, a real run has fewer options than the search had.
    const given = this.#picks[this.made.length] ?? 0;
    const pick = given < 0 ? options.indexOf(given === HOLDS) : Math.min(given, options.length - 1);
    const value = options[pick] as Held;
    const why = value instanceof Unknown ? value.cause : cause;
    this.made.push({
      answer: [question, value],
      pick,
      options: this.isLost ? 1 : options.length,
      isOpaque: cause !== undefined,
      cause: why,
      point: this.point,
    });
    return value;
  }
}
