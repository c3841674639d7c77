import { Piscina } from "piscina";
import { RequestError } from "../../model/request-error.ts";
import { FairTurns } from "./fair-turns.ts";

export interface PoolOptions {
  /** The module whose default export does a task. For long tasks it also needs `standBy`, which does nothing. */
  file: URL;
  workerData?: unknown;
  threads: number;
  /** For each task, not counting its wait for a thread. */
  seconds: number;
  /** For each thread. */
  heapMiB?: number;
  stackMiB?: number;
  /** Is told of a thread that failed between tasks. */
  onError(thrown: Error): void;
}

/** A task took more time or memory than it may. Its thread has been ended. */
export class OverLimit extends Error {
  readonly limit: "time" | "memory";

  constructor(limit: OverLimit["limit"]) {
    super(`A task passed its limit on ${limit}.`);
    this.limit = limit;
  }
}

export interface Asker {
  /** Projects take turns at the threads. */
  project: string;
  /** Stops the task, whether it waits or runs. */
  signal?: AbortSignal;
}

export const MOST_WAITING_A_PROJECT = 256;
const MOST_WAITING = 4 * MOST_WAITING_A_PROJECT;
const SPARE_AFTER_MS = 100;
/** A thread takes seconds to start beside busy ones. So from the first long task on, so many stand ready for such tasks. */
const MOST_STANDING_BY = 3;

/** Threads that each do one task at a time, so that ending one stops that task alone. They start on demand. */
export class LimitedPool {
  readonly #options: PoolOptions;
  readonly #turns: FairTurns;
  /** Long tasks have threads of their own, so that a short one finds its thread ready. */
  readonly #pools: { short?: Piscina; long?: Piscina } = {};
  #isClosed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#turns = new FairTurns(options.threads);
  }

  /** The task may take `moreSeconds` beyond the pool's limit. Such long ones leave room for the others. */
  async run<Result>(task: unknown, { project, signal }: Asker = { project: "" }, moreSeconds = 0): Promise<Result> {
    if (this.#turns.waitingOf(project) >= MOST_WAITING_A_PROJECT || this.#turns.waiting >= MOST_WAITING) {
      throw new RequestError("unavailable", "Many requests are waiting for a worker thread. Try again shortly.");
    }
    return this.#turns.run(project, moreSeconds > 0, () => this.#runNow<Result>(task, signal, moreSeconds), signal);
  }

  async #runNow<Result>(task: unknown, signal: AbortSignal | undefined, moreSeconds: number): Promise<Result> {
    if (this.#isClosed) throw new RequestError("unavailable", "The service is stopping.");
    const timeout = AbortSignal.timeout(Math.ceil((this.#options.seconds + moreSeconds) * 1000));
    const spare = moreSeconds > 0 ? setTimeout(() => this.#startSpare(), SPARE_AFTER_MS) : undefined;
    try {
      return await this.#started(moreSeconds > 0 ? "long" : "short").run(task, {
        signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
      });
    } catch (thrown) {
      if (timeout.aborted) throw new OverLimit("time");
      throw isOutOfRoom(thrown) ? new OverLimit("memory") : thrown;
    } finally {
      clearTimeout(spare);
    }
  }

  /** The next task should not wait for a thread to start. */
  #startSpare(): void {
    // A task starts a thread if none is idle. A failure shows at the first real one.
    this.#pools.long?.run(undefined, { name: "standBy" }).catch(() => {});
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(Object.values(this.#pools).map((pool) => pool.destroy()));
  }

  #started(kind: "short" | "long"): Piscina {
    const { file, workerData, threads, heapMiB, stackMiB, onError } = this.#options;
    this.#pools[kind] ??= new Piscina({
      filename: file.href,
      workerData,
      minThreads: kind === "long" ? Math.max(1, Math.min(threads - 1, MOST_STANDING_BY)) : 1,
      maxThreads: threads,
      idleTimeout: 60_000,
      // A thread that waits for its next task must still tend its sockets.
      atomics: "disabled",
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: heapMiB, stackSizeMb: stackMiB },
    }).on("error", onError);
    return this.#pools[kind];
  }
}

/** The heap is full, or a text has grown past the longest that V8 can hold. */
function isOutOfRoom(thrown: unknown): boolean {
  const { code, message } = thrown as NodeJS.ErrnoException;
  return code === "ERR_WORKER_OUT_OF_MEMORY" || message === "Invalid string length";
}
