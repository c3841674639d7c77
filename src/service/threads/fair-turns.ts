import { append } from "../../model/collections.ts";

interface Waiter {
  project: string;
  isLarge: boolean;
  start(): void;
}

/**
 * Gives out a few places to work, to each waiting project in turn. Large tasks leave one place free, so that a small
 * one never waits for more than other small ones. Those of one project leave one more, for another project's.
 */
export class FairTurns {
  readonly #places: number;
  /** By project, the one that has waited longest first. */
  readonly #waiting = new Map<string, Waiter[]>();
  readonly #working = new Set<Waiter>();

  constructor(places: number) {
    this.#places = places;
  }

  /** How many tasks wait. */
  get waiting(): number {
    return [...this.#waiting.values()].reduce((sum, waiters) => sum + waiters.length, 0);
  }

  waitingOf(project: string): number {
    return this.#waiting.get(project)?.length ?? 0;
  }

  /** `signal` drops the task while it waits. */
  async run<T>(project: string, isLarge: boolean, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const waiter: Waiter = { project, isLarge, start: () => {} };
    await new Promise<void>((resolve, reject) => {
      waiter.start = resolve;
      signal?.addEventListener("abort", () => this.#remove(project, waiter) && reject(signal.reason));
      append(this.#waiting, project, waiter);
      this.#startNext();
    });
    try {
      return await work();
    } finally {
      this.#working.delete(waiter);
      this.#startNext();
    }
  }

  #startNext(): void {
    while (this.#working.size < this.#places) {
      const large = [...this.#working].filter(({ isLarge }) => isLarge);
      const leaves = (taking: readonly Waiter[], places: number): boolean =>
        taking.length < Math.max(1, this.#places - places);
      const fits = (waiter: Waiter): boolean =>
        !waiter.isLarge ||
        (leaves(large, 1) &&
          leaves(
            large.filter(({ project }) => project === waiter.project),
            2,
          ));
      const [project, waiters] = [...this.#waiting].find(([, own]) => own.some(fits)) ?? [];
      const next = waiters?.find(fits);
      if (project === undefined || !waiters || !next) return;
      this.#remove(project, next);
      // The project goes to the end of the line.
      if (this.#waiting.delete(project)) this.#waiting.set(project, waiters);
      this.#working.add(next);
      next.start();
    }
  }

  /** Says whether it was still waiting. */
  #remove(project: string, waiter: Waiter): boolean {
    const waiters = this.#waiting.get(project) ?? [];
    if (!waiters.includes(waiter)) return false;
    waiters.splice(waiters.indexOf(waiter), 1);
    if (waiters.length === 0) this.#waiting.delete(project);
    return true;
  }
}
