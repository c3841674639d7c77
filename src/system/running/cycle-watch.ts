import type { Members } from "./members.ts";
import type { Handler, Task } from "./reactions.ts";

interface Watched {
  members: Members;
  log: readonly number[];
  logged: number;
}

/**
 * Tells an endless cascade from a long one. Within a step a guard has one value. So if a delivery has led to the same
 * delivery in the same configuration, it will for ever. As in Brent's way to find a cycle, each is compared with one
 * earlier delivery, which is replaced at ever longer intervals.
 */
export class CycleWatch {
  readonly #runner: Watched;
  #handler?: Handler;
  #waiting = 0;
  #replaceAt = 0;
  /** The fields that have been written since that delivery, with the values that they had then. */
  readonly #valuesThen = new Map<number, number>();
  #read = 0;

  constructor(runner: Watched) {
    this.#runner = runner;
  }

  /** `waiting` counts the tasks behind this one, and `count` those that have been done. */
  hasComeRound({ handler }: Task, waiting: number, count: number): boolean {
    const { log, logged, members } = this.#runner;
    const isCausedByIt = this.#handler !== undefined && waiting >= this.#waiting;
    if (isCausedByIt && handler === this.#handler) {
      for (; this.#read < logged; this.#read += 2) {
        const field = log[this.#read] as number;
        if (!this.#valuesThen.has(field)) this.#valuesThen.set(field, log[this.#read + 1] as number);
      }
      if ([...this.#valuesThen].every(([field, value]) => members.values[field] === value)) return true;
    }
    if (isCausedByIt && count < this.#replaceAt) return false;
    if (count >= this.#replaceAt) this.#replaceAt = 2 * count;
    this.#handler = handler;
    this.#waiting = waiting;
    this.#read = logged;
    this.#valuesThen.clear();
    return false;
  }
}
