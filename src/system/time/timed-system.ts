import { FRESH, MORE, RUNNING, spent } from "../running/timer-slots.ts";
import type { Budget } from "../search/budget.ts";
import type { Stepper } from "../search/stepper.ts";
import { isSameKey, type Move, type Sink, type TransitionSystem } from "../search/transition-system.ts";
import type { Clock, Timer } from "../timers.ts";
import { Covering } from "./covering.ts";
import { BEFORE_THE_START, NO_CLOCK, type Timing, Timings } from "./timings.ts";

/**
 * What a search of zones must keep.
 * - `reach`: only what can happen. A zone that lies within an earlier one is left out.
 * - `loops`: also where each step leads.
 * - `traps`: also what cannot happen any more from each value.
 */
export type TimeUse = "reach" | "loops" | "traps";

/** A system that knows nothing of time, except that some of its lots are the firings of clocks. */
export interface UntimedSystem extends TransitionSystem {
  clockOf(input: number): Clock | undefined;
  /** Whether no step is taken from there. */
  endsAt?(here: Int32Array): boolean;
}

const WORK_OF_A_BOUND = 2;

/**
 * Adds time to a system, as one more word: the number of a timing. It takes a clock's lot only where that can be due.
 * It also clears from each configuration what only tells of the step that led there.
 */
export class TimedSystem implements TransitionSystem {
  readonly words: number;
  readonly inputs: number;
  readonly lotsAt: UntimedSystem["lotsAt"];
  readonly timings: Timings;
  /** While the sink is told of a step: the codes that it has left in the clocks' slots, and in the monitor's marks. */
  readonly codes: number[];
  readonly marks: number[];
  /** The clocks whose codes may be other than 0. A machine with a timer in each state has many clocks, of which few run. */
  inUse: number[] = [];
  /** The timers that were started again while they ran, once the later starts were all that was left. */
  readonly loose = new Set<Timer>();
  readonly #inner: UntimedSystem;
  readonly #stepper: Stepper;
  readonly #budget: Budget;
  /** By lot, its clock's index. */
  readonly #clocks: number[];
  readonly #there: Int32Array;
  readonly #copy: Int32Array;
  readonly #covering?: Covering;
  /** Of the lot that is being taken. `due` has the values at which it can be. */
  #here: Int32Array | undefined;
  #due = BEFORE_THE_START;
  #fired = NO_CLOCK;
  #repeats = false;
  #isExact = true;
  #sink!: Sink;

  constructor(inner: UntimedSystem, stepper: Stepper, budget: Budget, use: TimeUse) {
    const { clocks, marks } = stepper.runner.slots;
    this.words = inner.words + 1;
    this.inputs = inner.inputs;
    this.lotsAt = inner.lotsAt;
    this.timings = new Timings(clocks, use === "traps");
    this.codes = clocks.map(() => 0);
    this.marks = marks.map(() => 0);
    this.#inner = inner;
    this.#stepper = stepper;
    this.#budget = budget;
    const indexes = new Map<Clock | undefined, number>(clocks.map((clock, index) => [clock, index]));
    this.#clocks = Array.from({ length: inner.inputs }, (_, input) => indexes.get(inner.clockOf(input)) ?? NO_CLOCK);
    this.#there = new Int32Array(this.words);
    this.#copy = new Int32Array(this.words);
    // Timers without a delay can keep time from passing, which shows only as a loop.
    if (use === "reach" && clocks.every(({ high }) => high > 0))
      this.#covering = new Covering(this.timings, inner.words, budget.mostConfigurations(inner.words));
    const { heapBytes } = budget;
    budget.heapBytes = () => heapBytes() + this.timings.heapBytes + (this.#covering?.heapBytes ?? 0);
  }

  timingAt(here: Int32Array): Timing {
    return this.timings.all[here[this.words - 1] as number] as Timing;
  }

  /** The index of the clock whose firing the lot is, or `NO_CLOCK`. */
  clockOf(input: number): number {
    return this.#clocks[input] as number;
  }

  /** Whether the lot is an input, or the firing of a clock that runs, be that due or not. */
  mayCome(here: Int32Array, input: number): boolean {
    return this.clockOf(input) === NO_CLOCK || this.#codeIn(here, this.clockOf(input)) !== 0;
  }

  /** Whether the step to `key` has done more than start a periodic timer again. */
  hasChanged(here: Int32Array, input: number, key: Int32Array): boolean {
    const { packing, runner } = this.#stepper;
    const clock = this.clockOf(input);
    const there = key.slice();
    if (this.timings.clocks[clock]?.isPeriodic) packing.put(there, runner.slots.firstOfClocks + clock, RUNNING);
    return !isSameKey(there, here);
  }

  /** Whether a timer is left whose clock is not kept. It may fire at any time, so no step from here is certain. */
  isLoose(here: Int32Array): boolean {
    return this.loose.size > 0 && this.#clocksInUse(here).some((index) => this.#codeIn(here, index) === MORE);
  }

  initial(sink: Sink): void {
    this.#begin(undefined, 0, sink);
    this.#inner.initial(this.#arrivals);
  }

  successors(here: Int32Array, input: number, sink: Sink): void {
    if (this.#inner.endsAt?.(here)) sink.add(here, true);
    else if (this.#begin(here, input, sink)) this.#inner.successors(here, input, this.#arrivals);
  }

  moveTo(here: Int32Array | undefined, input: number, there: Int32Array): Move {
    let untimed: Int32Array | undefined;
    const sink: Sink = {
      add: (key, isCertain) => {
        const reached = key.slice(0, this.#inner.words);
        const timing = this.#arrive(key);
        this.#there[this.words - 1] = this.timings.numberOf(timing);
        if (isSameKey(this.#there, there) && (isCertain || !untimed)) untimed = reached;
      },
    };
    this.#begin(here, input, sink);
    if (here) this.#inner.successors(here, input, sink);
    else this.#inner.initial(sink);
    // A search that has stopped may not come as far in the lot as it did.
    return this.#inner.moveTo(here, input, untimed ?? there);
  }

  /** The move of the lot's step that has this place among those of which a sink is told. */
  moveOf(here: Int32Array, input: number, place: number): Move {
    const keys: Int32Array[] = [];
    this.#inner.successors(here, input, { add: (key) => keys.push(key.slice(0, this.#inner.words)) });
    return this.#inner.moveTo(here, input, keys[place] as Int32Array);
  }

  #codeIn(key: Int32Array, clock: number): number {
    return this.#stepper.packing.codeIn(key, this.#stepper.runner.slots.firstOfClocks + clock);
  }

  #clocksInUse(key: Int32Array): number[] {
    return this.#stepper.packing.inUse(key, this.#stepper.runner.slots.firstOfClocks, this.codes.length);
  }

  /** Says whether the lot can be taken. */
  #begin(here: Int32Array | undefined, input: number, sink: Sink): boolean {
    const fired = here ? this.clockOf(input) : NO_CLOCK;
    const timing = here ? this.timingAt(here) : BEFORE_THE_START;
    this.#due = timing;
    if (here && fired !== NO_CLOCK) {
      const code = this.#codeIn(here, fired);
      if (code === 0) return false;
      const zone = code === MORE ? timing.zone : this.timings.whenDue(timing, timing.clocks.indexOf(fired));
      if (!zone) return false;
      this.#due = { clocks: timing.clocks, zone };
    }
    // The inner system changes `here` while it works.
    if (here) for (let word = 0; word < this.words; word++) this.#copy[word] = here[word] as number;
    this.#here = here && this.#copy;
    this.#fired = fired;
    this.#repeats = this.timings.clocks[fired]?.isPeriodic ?? false;
    this.#isExact = !here || !this.isLoose(here);
    this.#sink = sink;
    return true;
  }

  readonly #arrivals: Sink = {
    add: (key, isCertain) => {
      const here = this.#here;
      const there = this.#there;
      const isReal = isCertain && this.#isExact;
      const timing = this.#arrive(key);
      const number =
        here && this.#covering
          ? this.#covering.numberUnlessCovered(there, timing, isReal)
          : this.timings.numberOf(timing);
      const isIdle = here !== undefined && this.#repeats && isSameKey(there.subarray(0, -1), here);
      if (number !== undefined) there[this.words - 1] = number;
      this.#sink.add(number === undefined ? (here ?? there) : there, isReal, isIdle);
    },
  };

  /** Puts the configuration into `there`, all but its last word, and returns its timing. */
  #arrive(key: Int32Array): Timing {
    const { codes, marks } = this;
    const { packing, runner } = this.#stepper;
    const { slots } = runner;
    const there = this.#there;
    const fired = this.#fired;
    for (let word = 0; word < this.words - 1; word++) there[word] = key[word] as number;
    let hasChanged = fired !== NO_CLOCK || !this.#here;
    let running = 1;
    for (const index of this.inUse) codes[index] = 0;
    this.inUse = this.#clocksInUse(key);
    for (const index of this.inUse) {
      let code = this.#codeIn(key, index);
      // A timer is spent even if its step is taken back.
      if (index === fired && code & RUNNING) code = spent(slots.clocks[index] as Clock, code);
      if (code === MORE) this.loose.add(slots.clocks[index] as Timer);
      if (code & (RUNNING | FRESH)) running++;
      hasChanged ||= (code & FRESH) !== 0;
      codes[index] = code;
      packing.put(there, slots.firstOfClocks + index, (code & MORE) | (code & (RUNNING | FRESH) ? RUNNING : 0));
    }
    for (let index = 0; index < marks.length; index++) {
      marks[index] = packing.codeIn(key, slots.marks[index] as number);
      packing.put(there, slots.marks[index] as number, 0);
    }
    if (!hasChanged && running === this.#due.clocks.length) return this.#due;
    this.#budget.spend(WORK_OF_A_BOUND * running * running);
    return this.timings.after(this.#due, codes, this.inUse);
  }
}
