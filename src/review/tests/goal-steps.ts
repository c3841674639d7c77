import type { Cone } from "../../system/cones/cone.ts";
import { inputOf } from "../../system/inputs.ts";
import type { Happening } from "../../system/running/happening.ts";
import type { Offer } from "../../system/running/runner.ts";
import { openLots } from "../../system/search/open-lots.ts";
import { picksOf, type Stepper, type Way } from "../../system/search/stepper.ts";
import { isSameKey, type Move, type Sink } from "../../system/search/transition-system.ts";
import type { System } from "../../system/system.ts";
import type { UntimedSystem } from "../../system/time/timed-system.ts";
import type { Clock } from "../../system/timers.ts";
import { type Goal, type GoalTally, sidesIn, takenIn } from "./goal-tally.ts";

/** What a step has covered, as the word that follows the parts' own in a configuration. */
export const NOTHING_NEW = 0;
export const SOMETHING_NEW = 1;
export const NEW_DEAD_END = 2;

/** The steps of a cone that a test can take. None goes on from one that has covered a new goal. */
export class GoalSteps implements UntimedSystem {
  readonly words: number;
  readonly inputs: number;
  readonly offers: Offer[];
  readonly lotsAt: UntimedSystem["lotsAt"];
  /** Is told of each step that covers something new and leads to no dead end. */
  onNew = (_from: Int32Array, _move: Move, _goals: Goal[]): void => {};
  tries = 0;
  /** Whether a step into a dead end is marked apart from other new ones. */
  marksDeadEnds = true;
  /** While this is set, it is the only way that a step goes. */
  only: Way | undefined;
  readonly #stepper: Stepper;
  readonly #fired: GoalTally;

  constructor(system: System, cone: Cone, stepper: Stepper, fired: GoalTally) {
    const inputs = [...system.inputs.of(cone.machines), ...cone.timers.map(inputOf)];
    this.offers = inputs.map((input) => stepper.offerOf(input));
    this.words = stepper.packing.words + 1;
    this.inputs = inputs.length;
    this.lotsAt = openLots(stepper, this.offers);
    this.#stepper = stepper;
    this.#fired = fired;
  }

  clockOf(input: number): Clock | undefined {
    return this.offers[input]?.clock;
  }

  markOf(here: Int32Array): number | undefined {
    return here[this.words - 1];
  }

  /** A run's start is chosen before any search, so it is `only`. */
  initial(sink: Sink): void {
    if (this.only) sink.add(marked(this.only.key, NOTHING_NEW), true);
  }

  /** A test sets the guards, so each way counts as certain. */
  successors(here: Int32Array, input: number, sink: Sink): void {
    if (this.only) this.initial(sink);
    if (this.only || this.markOf(here) !== NOTHING_NEW) return;
    for (const way of this.#stepper.ways(here, this.offers[input])) {
      this.tries++;
      if (!canBeTested(way)) continue;
      const there = this.#keyOf(way);
      const move = (): Move => ({ offer: this.offers[input], picks: picksOf(way.choices) });
      if (this.markOf(there) === SOMETHING_NEW) this.onNew(here, move(), goalsOf(way));
      sink.add(there, true);
    }
  }

  moveTo(here: Int32Array | undefined, input: number, there: Int32Array): Move {
    const offer = here && this.offers[input];
    const way =
      offer && this.#stepper.ways(here, offer).find((each) => canBeTested(each) && isSameKey(this.#keyOf(each), there));
    return { offer, picks: picksOf(way?.choices ?? []) };
  }

  #keyOf(way: Way): Int32Array {
    const { key, happened } = way;
    const isNew = goalsOf(way).some((each) => !this.#fired.has(each));
    const isDeadEnd = isNew && this.marksDeadEnds && happened.some(leadsToDeadEnd);
    return marked(key, isDeadEnd ? NEW_DEAD_END : isNew ? SOMETHING_NEW : NOTHING_NEW);
  }
}

function marked(key: Int32Array, mark: number): Int32Array {
  const longer = new Int32Array(key.length + 1);
  longer.set(key);
  longer[key.length] = mark;
  return longer;
}

function goalsOf({ happened }: Way): Goal[] {
  return [...takenIn(happened), ...sidesIn(happened)];
}

function leadsToDeadEnd({ outcome, to }: Happening): boolean {
  return (
    outcome === "fired" && to.every(({ on, beforeAny, afterAny }) => on.size + beforeAny.length + afterAny.length === 0)
  );
}

/** A test can set any guard, but cannot give a number that only stands for those that were not tried. */
export function canBeTested({ ending, choices }: Way): boolean {
  return ending === "done" && choices.every(({ cause, isOpaque }) => isOpaque || !cause);
}
