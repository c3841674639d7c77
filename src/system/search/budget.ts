import type { Members } from "../running/members.ts";
import { ConfigurationSet } from "./configuration-set.ts";
import type { ExploreLimits } from "./limits.ts";

/** About what the heap holds for each value of a zone. */
const BYTES_A_VALUE = 700;

/** Holds one search to its limits, and words why it stops. Each such text completes "The search stopped …". */
export class Budget {
  readonly #limits: ExploreLimits;
  readonly #deadline: number;
  readonly #bytes: number;

  /** `deadline` is by `performance.now`. */
  constructor(limits: ExploreLimits, deadline: number) {
    this.#limits = limits;
    this.#deadline = deadline;
    this.#bytes = limits.memoryMiB * 2 ** 20;
  }

  mostConfigurations(words: number): number {
    return Math.min(this.#limits.configurations, Math.floor(this.#bytes / ConfigurationSet.bytesEach(words)));
  }

  whyFull(count: number): string {
    return count < this.#limits.configurations
      ? this.#outOfMemory()
      : "at its limit (--max-configurations, or EXPLORE_CONFIGURATIONS in the service)";
  }

  /** Tells of the progress, and says why the search must stop, if it must. */
  check(count: number, { all }: Members): string | undefined {
    const { seconds, onProgress } = this.#limits;
    onProgress?.(count);
    if (performance.now() > this.#deadline) return `after ${seconds} s (EXPLORE_SECONDS)`;
    return all.some(({ zones }) => zones.size * BYTES_A_VALUE > this.#bytes) ? this.#outOfMemory() : undefined;
  }

  #outOfMemory(): string {
    return `when they filled ${this.#limits.memoryMiB} MiB (--max-memory, or EXPLORE_MEMORY_MIB in the service)`;
  }
}
