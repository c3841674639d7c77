import { MOST_LEVELS, SetSearch, type Shared } from "../symbolic/set-search.ts";
import { ConfigurationSet } from "./configuration-set.ts";
import type { Search } from "./search.ts";

const SETS_FROM = 2000;
const FIRST_WORK = 2_000_000;
/** Sets are worth it once they hold this many times what the plain search has found. */
const AHEAD = 4n;
/** While they do not, the plain search goes this many times further for each doubling of their work. */
const PLAIN_GROWTH = 10;

/**
 * Lets the plain search and a search of sets take turns, until one is through. The plain one is quicker on a small system
 * and where steps compute much, and its runs are shortest. Turns are measured in work, so they are alike on every machine.
 */
export class Race {
  /** Set once the sets have had a turn, unless they have given up before they were through. */
  sets: SetSearch | undefined = undefined;
  readonly #search: Search;
  readonly #shared: Shared;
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
  }

  #giveSetsATurn(): void {
    const search = this.#search;
    this.sets ??= new SetSearch(
      this.#shared,
      search.budget.fork(),
      () => search.count * ConfigurationSet.bytesEach(search.here.length),
    );
    this.sets.advance(this.#work);
    this.#work *= 2;
    if (this.sets.budget.stop !== undefined || this.#shared.stepper.gap !== undefined) this.giveUpSets();
    else this.#next = search.count * (this.sets.count > AHEAD * BigInt(search.count) ? 1.5 : PLAIN_GROWTH);
  }
}
