import { MOST_LEVELS, SetSearch, type Shared } from "../symbolic/set-search.ts";
import { ordersOf } from "../symbolic/slot-order.ts";
import { ConfigurationSet } from "./configuration-set.ts";
import type { Search } from "./search.ts";

export const SETS_FROM = 2000;
const FIRST_WORK = 3_000_000;
/** Sets are worth it once they hold this many times what the plain search has found, or would find with their turn's work. */
const AHEAD = 4;
/** About what a configuration costs the plain search, in the work of sets. */
const WORK_A_CONFIGURATION = 100;
/** While they do not, the plain search goes this many times further before their next turn. */
const PLAIN_GROWTH = 40;

/**
 * Lets the plain search and a search of sets take turns, until one is through. The plain one is quicker on a small system
 * and where steps compute much, and its runs are shortest. Turns are measured in work, so they are alike on every machine.
 */
export class Race {
  /** Set once the sets have had a turn, unless they have given up before they were through. */
  sets: SetSearch | undefined = undefined;
  readonly #search: Search;
  readonly #shared: Shared;
  #contenders?: SetSearch[];
  #mayUseSets: boolean;
  #next: number;
  #work = FIRST_WORK;

  constructor(search: Search, shared: Shared, mayUseSets: boolean) {
    const { length } = shared.stepper.runner.slots.codes;
    this.#search = search;
    this.#shared = shared;
    this.#mayUseSets = mayUseSets && length > 0 && length <= MOST_LEVELS;
    this.#next = search.budget.limits.setsFrom ?? SETS_FROM;
  }

  /** The sets, if they hold all configurations and can still be asked. */
  get whole(): SetSearch | undefined {
    return this.#mayUseSets && this.sets?.all !== undefined ? this.sets : undefined;
  }

  /** Goes on until one of the two is through, or until `isEnough`. */
  run(isEnough: () => boolean): void {
    const search = this.#search;
    const { budget } = search;
    while (!this.whole) {
      search.finish(() => isEnough() || (this.#mayUseSets && search.count >= this.#next));
      const hasOutgrown =
        budget.stop === undefined ? search.count >= this.#next : budget.isFull && this.sets !== undefined;
      if (isEnough() || !this.#mayUseSets || !hasOutgrown) return;
      this.#giveSetsATurn();
    }
  }

  /** From now on only the plain search is asked. */
  giveUpSets(): void {
    this.#mayUseSets = false;
    // Whole sets stay, since they have the runs to what they have shown.
    if (this.sets?.all === undefined) this.sets = undefined;
    this.#contenders = [];
  }

  /** Each order of the slots that is still tried has a turn, and the half that has then found least is dropped. */
  #giveSetsATurn(): void {
    const search = this.#search;
    const { system, stepper } = this.#shared;
    const newSearch = (order: number[]): SetSearch =>
      new SetSearch(this.#shared, order, search.budget.fork(), () => this.#bytes());
    this.#contenders ??= ordersOf(system, stepper.runner.slots).map(newSearch);
    const through = this.#contenders.find((each) => {
      each.advance(this.#work);
      return each.all !== undefined;
    });
    const left = this.#contenders
      .filter(({ budget }) => budget.stop === undefined)
      .sort((a, b) => Number(b.count - a.count));
    this.#contenders = through ? [through] : left.slice(0, Math.ceil(left.length / 2));
    [this.sets] = this.#contenders;
    if (!this.sets || stepper.gap !== undefined) this.giveUpSets();
    const isAhead = (this.sets?.count ?? 0n) > AHEAD * Math.max(search.count, this.#work / WORK_A_CONFIGURATION);
    this.#next = search.count * (isAhead ? 1.5 : PLAIN_GROWTH);
    if (isAhead || search.budget.isFull) this.#work *= 2;
  }

  /** All of them count against one limit. */
  #bytes(): number {
    const { count, here } = this.#search;
    return (this.#contenders ?? []).reduce(
      (sum, { bytes }) => sum + bytes,
      count * ConfigurationSet.bytesEach(here.length),
    );
  }
}
