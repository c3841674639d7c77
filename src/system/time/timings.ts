import { FRESH, PLACE_SHIFT, RUNNING } from "../running/timer-slots.ts";
import type { Clock } from "../timers.ts";
import { atMost, below, Zone } from "./zone.ts";

/** The clocks that run in a configuration, and the values that they can have there. */
export interface Timing {
  /** By place in the zone, the clock's index. Place 0 has `NO_CLOCK`. */
  clocks: readonly number[];
  zone: Zone;
}

export const NO_CLOCK = -1;
export const BEFORE_THE_START: Timing = { clocks: [NO_CLOCK], zone: new Zone() };

const BYTES_A_TIMING = 220;

/** What time allows, for one list of clocks. It gives each timing a number, by which a configuration holds it. */
export class Timings {
  readonly clocks: readonly Clock[];
  readonly all: Timing[] = [];
  heapBytes = 0;
  readonly #lastByHash = new Map<number, number>();
  /** By number, that of the last timing before it with the same hash. */
  readonly #earlier: (number | undefined)[] = [];
  /** By clock, the first with the same queue and delay. Such clocks stand in a timing in the order of their starts. */
  readonly #lanes: number[];
  readonly #lows: number[];
  readonly #highs: number[];

  /** With `keepsTraps`, a zone only gains values that can do just what its own can, and not less. */
  constructor(clocks: readonly Clock[], keepsTraps: boolean) {
    const none = Number.NEGATIVE_INFINITY;
    const lows = clocks.map(({ low, isPastLow }) => (low > 0 || isPastLow ? low : none));
    const highs = clocks.map(({ high }) => (Number.isFinite(high) ? high : none));
    const largest = lows.map((low, index) => Math.max(low, highs[index] as number));
    this.clocks = clocks;
    this.#lows = keepsTraps ? largest : lows;
    this.#highs = keepsTraps ? largest : highs;
    this.#lanes = clocks.map(({ queue, high }, index) =>
      queue ? clocks.findIndex((other) => other.queue === queue && other.high === high) : index,
    );
  }

  /** The values at which the clock at this place can fire. Nothing if it cannot. */
  whenDue({ clocks, zone }: Timing, place: number): Zone | undefined {
    const { low, high, isPastLow, queue } = this.clocks[clocks[place] as number] as Clock;
    const earliest = isPastLow ? below(-low) : atMost(-low);
    if (!Number.isFinite(low) || !zone.allows(0, place, earliest)) return undefined;
    const due = zone.copy();
    due.restrict(0, place, earliest);
    for (let other = 1; queue && other < clocks.length; other++) {
      const rival = this.clocks[clocks[other] as number] as Clock;
      // Of two that fall due together, the one with the longer delay was started first.
      const isAhead = rival.queue === queue && (rival.high > high || (rival.high === high && other < place));
      if (isAhead && !due.restrict(other, 0, below(rival.high))) return undefined;
    }
    return due;
  }

  /** All that waiting leads to, after a step from these values that has left these codes in the clocks' slots. */
  after({ clocks: before, zone: values }: Timing, codes: readonly number[], inUse: readonly number[]): Timing {
    const clocks = this.#inOrder(before, codes, inUse);
    const zone = values.over(placesBefore(before, clocks, codes)).letTimePass();
    this.#keepDeadlines(clocks, zone);
    zone.widen(
      clocks.map((index) => this.#lows[index] ?? 0),
      clocks.map((index) => this.#highs[index] ?? 0),
    );
    this.#keepDeadlines(clocks, zone);
    return { clocks, zone };
  }

  /** Nothing if it has not been given one. */
  knownNumberOf(timing: Timing): number | undefined {
    let number = this.#lastByHash.get(hashOf(timing));
    while (number !== undefined && !isSame(this.all[number] as Timing, timing)) number = this.#earlier[number];
    return number;
  }

  numberOf(timing: Timing): number {
    const known = this.knownNumberOf(timing);
    if (known !== undefined) return known;
    const hash = hashOf(timing);
    this.#earlier.push(this.#lastByHash.get(hash));
    this.#lastByHash.set(hash, this.all.length);
    this.heapBytes += BYTES_A_TIMING + 10 * (timing.zone.bounds.length + timing.clocks.length);
    return this.all.push(timing) - 1;
  }

  #inOrder(before: readonly number[], codes: readonly number[], inUse: readonly number[]): number[] {
    const clocks = [NO_CLOCK];
    let hasQueue = false;
    for (const index of inUse) {
      if (((codes[index] as number) & (RUNNING | FRESH)) === 0) continue;
      clocks.push(index);
      hasQueue ||= this.#lanes[index] !== index;
    }
    if (!hasQueue) return clocks;
    const turnOf = (index: number): number => {
      const code = codes[index] as number;
      return code & FRESH ? before.length + (code >> PLACE_SHIFT) : before.indexOf(index);
    };
    return clocks.sort((a, b) => (this.#lanes[a] ?? a) - (this.#lanes[b] ?? b) || turnOf(a) - turnOf(b));
  }

  #keepDeadlines(clocks: readonly number[], zone: Zone): void {
    for (let place = 1; place < clocks.length; place++)
      zone.restrict(place, 0, atMost((this.clocks[clocks[place] as number] as Clock).high));
  }
}

/** For each clock that runs after a step, the place that it had before. One that the step has started has 0. */
function placesBefore(before: readonly number[], clocks: readonly number[], codes: readonly number[]): number[] {
  return clocks.map((index) => (index === NO_CLOCK || (codes[index] as number) & FRESH ? 0 : before.indexOf(index)));
}

export function covers(wide: Timing, narrow: Timing): boolean {
  return wide.zone.includes(narrow.zone) && wide.clocks.every((index, place) => index === narrow.clocks[place]);
}

function isSame(a: Timing, b: Timing): boolean {
  return a.clocks.length === b.clocks.length && covers(a, b) && b.zone.includes(a.zone);
}

function hashOf({ clocks, zone }: Timing): number {
  let hash = 0;
  for (const index of clocks) hash = Math.imul(hash ^ index, 0x9e3779b1) + 1;
  for (const bound of zone.bounds) hash = Math.imul(hash ^ (hash >>> 15) ^ bound, 0x9e3779b1) + 1;
  return hash >>> 2;
}
