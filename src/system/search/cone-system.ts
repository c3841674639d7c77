import { isInBounds } from "../../model/values.ts";
import { Unknown } from "../causes.ts";
import type { Input } from "../inputs.ts";
import type { Offer } from "../running/runner.ts";
import type { Budget } from "./budget.ts";
import { isFree, markCertain } from "./certainty.ts";
import { type Change, MoveTable, UNKNOWN } from "./move-table.ts";
import type { Observations } from "./observations.ts";
import { outcomeOfWay, picksOf, type Stepper, type Way } from "./stepper.ts";
import { isSameKey, type Move, type Sink, type TransitionSystem } from "./transition-system.ts";

/** An input whose steps have been new this often, and in every third configuration, is no longer remembered. */
const MOST_MISSES = 20_000;

/** A cone's parts as a transition system, with a lot for each input. */
export class ConeSystem implements TransitionSystem {
  readonly words: number;
  readonly inputs: number;
  readonly offers: Offer[];
  /** A configuration with a variable out of its range was not gone on from. */
  hasStoppedAtBreach = false;
  readonly #stepper: Stepper;
  readonly #budget: Budget;
  readonly #observations: Observations;
  readonly #table: MoveTable;
  readonly #misses: Int32Array;
  #rounds = 0;

  constructor(stepper: Stepper, inputs: readonly Input[], budget: Budget, observations: Observations) {
    this.words = stepper.packing.words;
    this.inputs = inputs.length;
    this.offers = inputs.map((input) => stepper.offerOf(input));
    this.#stepper = stepper;
    this.#budget = budget;
    this.#observations = observations;
    this.#table = new MoveTable(inputs.length, stepper.packing);
    this.#misses = new Int32Array(inputs.length);
  }

  initial(sink: Sink): void {
    for (const { ending, key, isCertain } of this.#ways()) if (ending === "done") sink.add(key, isCertain);
  }

  successors(here: Int32Array, input: number, sink: Sink): void {
    if (input === 0) this.#rounds++;
    if (this.#observations.breaches.size > 0 && this.#isBreached(here)) {
      this.hasStoppedAtBreach = true;
      sink.add(here, true);
      return;
    }
    let place = this.#table.find(input, here);
    if (place === UNKNOWN) {
      this.#takeSteps(here, input, sink);
      return;
    }
    const { cells } = this.#table;
    for (let changes = cells[place++] as number; changes > 0; changes--) {
      const end = place + 2 + 2 * (cells[place + 1] as number);
      for (let cell = place + 2; cell < end; cell += 2)
        (here[cells[cell] as number] as number) ^= cells[cell + 1] as number;
      sink.add(here, cells[place] === 1);
      for (let cell = place + 2; cell < end; cell += 2)
        (here[cells[cell] as number] as number) ^= cells[cell + 1] as number;
      place = end;
    }
  }

  moveTo(here: Int32Array | undefined, input: number, there: Int32Array): Move {
    const offer = here && this.offers[input];
    const leadsThere = ({ ending, key }: Way): boolean => ending === "done" && isSameKey(key, there);
    const ways = this.#stepper.ways(here, offer, (way) => leadsThere(way) && isFree(way));
    markCertain(ways, outcomeOfWay);
    const leading = ways.filter(leadsThere);
    const { choices } = leading.find(isFree) ?? leading.find(({ isCertain }) => isCertain) ?? (leading[0] as Way);
    return { offer, picks: picksOf(choices) };
  }

  #ways(here?: Int32Array, offer?: Offer): readonly Way[] {
    const ways = this.#stepper.ways(here, offer);
    if (ways[0]?.choices.length) markCertain(ways, outcomeOfWay);
    for (let index = 0; index < ways.length; index++) this.#observations.note(ways[index] as Way, here, offer);
    return ways;
  }

  #takeSteps(here: Int32Array, input: number, sink: Sink): void {
    const { slots } = this.#stepper.runner;
    const misses = (this.#misses[input] as number)++;
    const isWorthKeeping = !this.#table.isFull && (misses < MOST_MISSES || 3 * misses < this.#rounds);
    const used = isWorthKeeping ? new Set<number>() : undefined;
    slots.used = used;
    const ways = this.#ways(here, this.offers[input]);
    slots.used = undefined;

    const changes = used && new Map<string, Change>();
    for (let index = 0; index < ways.length; index++) {
      const { ending, key, isCertain } = ways[index] as Way;
      // A step that is taken back leads here, so that its configuration is not called stuck.
      const there = ending === "done" ? key : here;
      if (ending === "done" && isCertain && isSameKey(key, here)) continue;
      // A loop that only a guard ends has an end, and its other ways tell where.
      if (ending === "tried" && isCertain) continue;
      sink.add(there, isCertain);
      if (!changes) continue;
      const flips = [...here].flatMap((word, place) =>
        word === there[place] ? [] : [place, word ^ (there[place] as number)],
      );
      changes.set(`${isCertain} ${flips}`, { isCertain, flips });
    }
    if (used && changes && this.#budget.stop === undefined) this.#table.add(input, here, used, [...changes.values()]);
  }

  #isBreached(here: Int32Array): boolean {
    const { runner, packing } = this.#stepper;
    packing.load(here);
    return [...this.#observations.breaches.keys()].some((holder) => {
      const slot = runner.slots.slotOf(holder);
      const value = slot ? runner.slots.valueIn(slot) : null;
      return slot && !(value instanceof Unknown) && !isInBounds(slot.holder.variable, value);
    });
  }
}
