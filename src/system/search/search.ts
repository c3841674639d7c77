import type { Budget } from "./budget.ts";
import { ConfigurationSet } from "./configuration-set.ts";
import { isSameKey, type Move, type Sink, type TransitionSystem } from "./transition-system.ts";

const NO_PARENT = -1;
const LOOKUPS_AT_A_TIME = 256;

/**
 * The one search. It goes breadth first, and only as far as is asked. It takes all certain steps before any that rests
 * on an opaque choice, so the configurations that are really reached come first, each by a shortest real run.
 */
export class Search implements Sink {
  readonly system: TransitionSystem;
  readonly budget: Budget;
  /** The configuration that was last selected. */
  readonly here: Int32Array;
  /** The configurations that no input changes. */
  readonly stuck: number[] = [];
  /** Those before this index have been offered every input. */
  expanded = 0;
  /** Some step rests on an opaque choice. */
  hasUncertainSteps = false;
  readonly #set: ConfigurationSet;
  /** By configuration, the move that first reached it, where that has been needed. */
  readonly #moves = new Map<number, Move>();
  /** Those whose uncertain steps are put off, and how many of them have been taken up since. */
  readonly #putOff: number[] = [];
  #takenUp = 0;
  #realCount = Number.POSITIVE_INFINITY;
  #from = NO_PARENT;
  #hasMoved = false;
  /** The lot in which the search has had to stop. */
  #brokenOff?: { index: number; input: number };

  constructor(system: TransitionSystem, budget: Budget) {
    this.system = system;
    this.budget = budget;
    this.here = new Int32Array(system.words);
    this.#set = new ConfigurationSet(system.words, budget.mostConfigurations(system.words));
    system.initial(this);
    this.#addOffered();
  }

  get count(): number {
    return this.#set.count;
  }

  /** Whether a run without an opaque choice leads there. */
  isReal(index: number): boolean {
    return index < this.#realCount;
  }

  /** -1 if it has not been found. */
  indexOf(key: Int32Array): number {
    return this.#set.indexOf(key);
  }

  select(index: number): Int32Array {
    const { here } = this;
    const { packed } = this.#set;
    for (let word = 0; word < here.length; word++) here[word] = packed[index * here.length + word] as number;
    return here;
  }

  /** The first configuration of which `isWanted` says yes. The search goes no further. */
  find(isWanted: (here: Int32Array, index: number) => boolean): number | undefined {
    for (let index = 0; ; index++) {
      while (index === this.count) if (!this.#expandNext()) return undefined;
      if (isWanted(this.select(index), index)) return index;
    }
  }

  /** Goes on to the end, or until `isEnough` says so. */
  finish(isEnough?: () => boolean): void {
    while (!isEnough?.() && this.#expandNext());
  }

  /** The moves of a shortest run to a configuration, from the start on. */
  movesTo(last: number): Move[] {
    const moves: Move[] = [];
    for (let index = last; index !== NO_PARENT; index = this.#set.parents[index] as number) {
      const move = this.#moves.get(index) ?? this.#moveTo(index);
      this.#moves.set(index, move);
      moves.push(move);
    }
    return moves.reverse();
  }

  add(there: Int32Array, isCertain: boolean, isIdle = false): void {
    this.#hasMoved ||= !isIdle;
    if (isCertain || this.hasUncertainSteps) this.#set.offer(there, this.#from);
    else if (this.#putOff.at(-1) !== this.#from) this.#putOff.push(this.#from);
  }

  /** Expands a few more configurations. Returns false if there are none, or the search has stopped. */
  #expandNext(): boolean {
    const { budget, system } = this;
    if (budget.stop !== undefined) return false;
    if (this.expanded === this.count && this.#putOff.length > 0 && !this.hasUncertainSteps) {
      this.hasUncertainSteps = true;
      this.#realCount = this.count;
    }
    const isTakingUp = this.hasUncertainSteps && this.#takenUp < this.#putOff.length;
    if (isTakingUp) this.#expand(this.#putOff[this.#takenUp++] as number);
    else if (this.expanded === this.count) return false;
    const end = isTakingUp
      ? 0
      : Math.min(this.count, this.expanded + Math.ceil(LOOKUPS_AT_A_TIME / (1 + system.inputs)));
    while (this.expanded < end && this.#expand(this.expanded)) {
      if (!this.#hasMoved) this.stuck.push(this.expanded);
      this.expanded++;
    }
    this.#addOffered();
    return true;
  }

  /** Offers every input in a configuration, and says whether it got through them. */
  #expand(index: number): boolean {
    const { system, budget, here } = this;
    let { inputs } = system;
    this.#from = index;
    this.#hasMoved = false;
    if (index === NO_PARENT) system.initial(this);
    else {
      this.select(index);
      const lots = system.lotsAt?.(here);
      if (lots) inputs = lots.length;
      for (let place = 0; place < inputs && budget.stop === undefined; place++) {
        const input = lots ? (lots[place] as number) : place;
        system.successors(here, input, this);
        if (budget.stop !== undefined) this.#brokenOff = { index, input };
      }
    }
    const isWhole = budget.stop === undefined;
    budget.spend(1 + inputs * here.length);
    return isWhole;
  }

  #addOffered(): void {
    this.#set.addOffered();
    const { refusedFrom, count } = this.#set;
    this.budget.configurations = count;
    if (refusedFrom === undefined) return;
    this.expanded = Math.min(this.expanded, Math.max(0, refusedFrom));
    this.budget.overflow();
  }

  /** Finds again the move by which a configuration was first reached, which is cheaper than keeping one for each. */
  #moveTo(index: number): Move {
    const { system } = this;
    const there = this.select(index).slice();
    const parent = this.#set.parents[index] as number;
    if (parent === NO_PARENT) return system.moveTo(undefined, 0, there);
    const here = this.select(parent).slice();
    let isFound = false;
    const sink: Sink = {
      add: (key, isCertain) => {
        isFound ||= (isCertain || !this.isReal(index)) && isSameKey(key, there);
      },
    };
    const lots = system.lotsAt?.(here) ?? [...Array(system.inputs).keys()];
    for (const input of lots) {
      // The last lot need not be tried, and it may be one that the search has broken off.
      const isLast = input === lots.at(-1) || (parent === this.#brokenOff?.index && input === this.#brokenOff.input);
      if (!isLast) system.successors(here, input, sink);
      if (isFound || isLast) return system.moveTo(here, input, there);
    }
    throw new Error("No step leads to a configuration from its parent.");
  }
}
