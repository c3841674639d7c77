import { quote } from "../../model/diagnostic.ts";
import { isInBounds } from "../../model/values.ts";
import { Unknown } from "../causes.ts";
import type { Input } from "../inputs.ts";
import type { Offer } from "../running/runner.ts";
import type { UntimedSystem } from "../time/timed-system.ts";
import type { Clock } from "../timers.ts";
import type { Budget } from "./budget.ts";
import { isFree, markCertain } from "./certainty.ts";
import { type Change, MoveTable, UNKNOWN } from "./move-table.ts";
import type { Observations } from "./observations.ts";
import { openLots } from "./open-lots.ts";
import { outcomeOfWay, picksOf, type Stepper, type Way } from "./stepper.ts";
import { isSameKey, type Move, type Sink } from "./transition-system.ts";

/** An input whose steps have been new this often, and in every third configuration, is no longer remembered. */
const MOST_MISSES = 20_000;
/** A step whose variables have had more combinations of values than this will hardly come again, and is not remembered. */
const MOST_COMBINATIONS = 8192;
const WEIGHT_OF_A_WIDE_MISS = 16;
const MOST_COUNTED = 2 ** 29;

/** A cone's parts as a transition system, with a lot for each input and each clock. */
export class ConeSystem implements UntimedSystem {
  readonly words: number;
  readonly inputs: number;
  readonly offers: Offer[];
  readonly lotsAt: UntimedSystem["lotsAt"];
  /** A configuration with a variable out of its range was not gone on from. */
  hasStoppedAtBreach = false;
  readonly #stepper: Stepper;
  readonly #budget: Budget;
  readonly #observations: Observations;
  readonly #table: MoveTable;
  readonly #misses: Int32Array;
  #rounds = 0;
  #lastInput = 0;

  constructor(stepper: Stepper, inputs: readonly Input[], budget: Budget, observations: Observations) {
    this.words = stepper.packing.words;
    // What setting a variable does alone comes first, so that a run has no step that it does not need.
    const { monitorOffer = [], idleOffer = [] } = stepper.runner;
    this.offers = [idleOffer, inputs.map((input) => stepper.offerOf(input)), monitorOffer].flat();
    this.inputs = this.offers.length;
    const open = openLots(stepper, this.offers);
    // A configuration that is not gone on from must not look stuck.
    this.lotsAt = open && ((here) => (this.endsAt(here) ? [0] : open(here)));
    this.#stepper = stepper;
    this.#budget = budget;
    this.#observations = observations;
    this.#table = new MoveTable(this.inputs, stepper.packing);
    this.#misses = new Int32Array(this.inputs);
  }

  clockOf(input: number): Clock | undefined {
    return this.offers[input]?.clock;
  }

  /** No step is taken from a configuration with a variable out of its range. */
  endsAt(here: Int32Array): boolean {
    const isBreached = this.#observations.breaches.size > 0 && this.#isBreached(here);
    this.hasStoppedAtBreach ||= isBreached;
    return isBreached;
  }

  initial(sink: Sink): void {
    for (const { ending, key, isCertain } of this.#ways()) if (ending === "done") sink.add(key, isCertain);
  }

  successors(here: Int32Array, input: number, sink: Sink): void {
    if (input <= this.#lastInput) this.#rounds++;
    this.#lastInput = input;
    if (this.endsAt(here)) {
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
    const leadsThere = ({ ending, key }: Way): boolean =>
      ending === "done"
        ? isSameKey(key, there)
        : isTakenBack(ending) && here !== undefined && isSameKey(there.subarray(0, this.words), here);
    const ways = this.#stepper.ways(here, offer, (way) => leadsThere(way) && isFree(way));
    markCertain(ways, outcomeOfWay);
    const leading = ways.filter(leadsThere);
    const { choices } =
      leading.find(isFree) ?? leading.find(({ isCertain }) => isCertain) ?? leading[0] ?? (ways[0] as Way);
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
    const misses = this.#misses[input] as number;
    const used =
      !this.#table.isFull && (misses < MOST_MISSES || 3 * misses < this.#rounds) ? new Set<number>() : undefined;
    slots.used = used;
    const ways = this.#ways(here, this.offers[input]);
    slots.used = undefined;
    const timer = this.offers[input]?.input?.timer;
    if (timer && Number.isFinite(timer.high) && ways.every(({ ending }) => ending === "barred")) {
      const says = "is sure to cause a fault that the rule does not tolerate, so no run goes past it";
      this.#observations.doubts.add({
        part: timer.part,
        subject: `The timer of ${quote(timer.event)}`,
        at: timer.at,
        says,
      });
    }
    for (let index = 0; index < ways.length; index++) {
      const way = ways[index] as Way;
      if (isMove(way, here, ways)) sink.add(way.ending === "done" ? way.key : here, isSure(way));
    }
    const isKept =
      used !== undefined && this.#budget.stop === undefined && slots.combinationsOf(used) <= MOST_COMBINATIONS;
    if (isKept) this.#table.add(input, here, used, changesOf(ways, here));
    this.#misses[input] = Math.min(MOST_COUNTED, misses + (isKept ? 1 : WEIGHT_OF_A_WIDE_MISS));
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

/**
 * A step that is taken back counts as a move to where it began, so that its configuration is not called stuck. A loop that
 * only a guard ends does not: its other ways tell where it leads.
 */
function isMove({ ending, key, isCertain }: Way, here: Int32Array, ways: readonly Way[]): boolean {
  if (ending !== "done") return isTakenBack(ending) || (!isCertain && ending === "tried");
  if (!isCertain) return true;
  // Beside an uncertain way, staying here is one of the things that may happen.
  return !isSameKey(key, here) || (ways.length > 1 && hasUncertain(ways));
}

function isTakenBack(ending: Way["ending"]): boolean {
  return ending !== "done" && ending !== "tried" && ending !== "barred";
}

/** A step that was cut off might have led anywhere. */
function isSure({ isCertain, ending }: Way): boolean {
  return isCertain && ending !== "too-long";
}

const uncertain = new WeakMap<readonly Way[], boolean>();

function hasUncertain(ways: readonly Way[]): boolean {
  if (!uncertain.has(ways))
    uncertain.set(
      ways,
      ways.some(({ isCertain }) => !isCertain),
    );
  return uncertain.get(ways) === true;
}

function changesOf(ways: readonly Way[], here: Int32Array): Change[] {
  const changes = new Map<string, Change>();
  for (const way of ways.filter((each) => isMove(each, here, ways))) {
    const { ending, key } = way;
    const isCertain = isSure(way);
    const flips: number[] = [];
    for (let word = 0; word < key.length && ending === "done"; word++)
      if (here[word] !== key[word]) flips.push(word, (here[word] as number) ^ (key[word] as number));
    changes.set(`${isCertain} ${flips}`, { isCertain, flips });
  }
  return [...changes.values()];
}
