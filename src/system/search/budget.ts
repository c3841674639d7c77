import { ConfigurationSet } from "./configuration-set.ts";
import type { ExploreLimits } from "./limits.ts";

// Work is counted in lookups of a remembered step, which take some tens of nanoseconds.
export const WORK_OF_A_WAY = 10;
export const WORK_OF_A_QUESTION = 20;
/** Each piece of opaque code can double a step's ways, and the engine must work out each of those anew. */
export const WORK_OF_AN_OPAQUE_CHOICE = 300;
/** For each state that is active or entered, and ten more. */
export const WORK_OF_THE_ENGINE = 50;
/** Time and memory are looked at whenever this much work is done. */
const WORK_BETWEEN_CHECKS = 100_000;

const AT_ITS_LIMIT = "at its limit (--max-configurations, or EXPLORE_CONFIGURATIONS in the service)";

/** Holds one search to its limits. */
export class Budget {
  /** Why the search must stop, in words that complete "The search stopped …". */
  stop: string | undefined = undefined;
  isOutOfTime = false;
  /** It has stopped only for lack of room for more configurations. */
  isFull = false;
  /** How many the search has found. */
  configurations = 0;
  /** What it holds on the heap, beside its configurations. */
  heapBytes = (): number => 0;
  readonly limits: ExploreLimits;
  readonly #deadline: number;
  readonly #bytes: number;
  /** How far the furthest has come, of this search and those that take turns with it. */
  #progress = { most: 0 };
  #work = 0;
  #checkAt = WORK_BETWEEN_CHECKS;
  #mostWork = Number.POSITIVE_INFINITY;
  #whyNoMoreWork = AT_ITS_LIMIT;

  /** `deadline` is by `performance.now`. */
  constructor(limits: ExploreLimits, deadline = Number.POSITIVE_INFINITY) {
    this.limits = limits;
    this.#deadline = deadline;
    this.#bytes = limits.memoryMiB * 2 ** 20;
  }

  /** Stops the search after this much more work, unless it is to stop sooner. Unlike time, work is alike on every machine. */
  allow(work: number, why = AT_ITS_LIMIT): this {
    if (this.#work + work >= this.#mostWork) return this;
    this.#mostWork = this.#work + work;
    this.#checkAt = Math.min(this.#checkAt, this.#mostWork);
    this.#whyNoMoreWork = why;
    return this;
  }

  mostConfigurations(words: number): number {
    return Math.min(this.limits.configurations, Math.floor(this.#bytes / ConfigurationSet.bytesEach(words)));
  }

  /** A budget for another search of the same question, which has the work that this one has left. */
  fork(): Budget {
    const other = new Budget(this.limits, this.#deadline);
    other.#progress = this.#progress;
    return other.allow(this.#mostWork - this.#work, this.#whyNoMoreWork);
  }

  /** Says whether a search may hold so many things, each of which counts as a configuration, and stops it if not. */
  mayHold(count: number): boolean {
    if (count > this.limits.configurations) this.stop ??= AT_ITS_LIMIT;
    return this.stop === undefined;
  }

  /** There is no room for another configuration. */
  overflow(): void {
    this.isFull ||= this.stop === undefined;
    this.stop ??= this.configurations < this.limits.configurations ? this.#outOfMemory() : AT_ITS_LIMIT;
  }

  /** Says whether so many more bytes fit on the heap, and stops the search if not. */
  hasRoomFor(bytes: number): boolean {
    const fits = this.heapBytes() + bytes <= this.#bytes;
    if (!fits) this.stop ??= this.#outOfMemory();
    return fits;
  }

  /** Counts work, and says whether the search may go on. */
  spend(work: number): boolean {
    this.#work += work;
    if (this.#work >= this.#checkAt) this.#check();
    return this.stop === undefined;
  }

  #check(): void {
    const { seconds, onProgress } = this.limits;
    this.#checkAt = Math.min(this.#work + WORK_BETWEEN_CHECKS, this.#mostWork);
    this.#progress.most = Math.max(this.#progress.most, this.configurations);
    onProgress?.(this.#progress.most);
    this.isOutOfTime = performance.now() > this.#deadline;
    if (this.isOutOfTime) this.stop ??= `after ${seconds} s (EXPLORE_SECONDS)`;
    else if (this.heapBytes() > this.#bytes) this.stop ??= this.#outOfMemory();
    else if (this.#work >= this.#mostWork) this.stop ??= this.#whyNoMoreWork;
  }

  #outOfMemory(): string {
    return `when they filled ${this.limits.memoryMiB} MiB (--max-memory, or EXPLORE_MEMORY_MIB in the service)`;
  }
}
