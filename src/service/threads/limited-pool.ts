import pLimit, { type LimitFunction } from "p-limit";
import { Piscina } from "piscina";
import { RequestError } from "../../model/request-error.ts";

export interface PoolOptions {
  /** The module whose default export does a task. */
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

const MOST_WAITING = 256;

/** Threads that each do one task at a time, so that ending one stops that task alone. They start on demand. */
export class LimitedPool {
  readonly #options: PoolOptions;
  readonly #inTurn: LimitFunction;
  #pool?: Piscina;

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#inTurn = pLimit(options.threads);
  }

  /** `signal` stops the task, whether it waits or runs. It may take `moreSeconds` beyond the pool's limit. */
  async run<Result>(task: unknown, signal?: AbortSignal, moreSeconds = 0): Promise<Result> {
    if (this.#inTurn.pendingCount >= MOST_WAITING) {
      throw new RequestError("unavailable", "Many requests are waiting for a worker thread. Try again shortly.");
    }
    return this.#inTurn(async () => {
      signal?.throwIfAborted();
      const timeout = AbortSignal.timeout(Math.ceil((this.#options.seconds + moreSeconds) * 1000));
      try {
        return await this.#started().run(task, { signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]) });
      } catch (thrown) {
        if (timeout.aborted) throw new OverLimit("time");
        throw isOutOfRoom(thrown) ? new OverLimit("memory") : thrown;
      }
    });
  }

  async close(): Promise<void> {
    this.#inTurn.clearQueue();
    await this.#pool?.destroy();
  }

  #started(): Piscina {
    const { file, workerData, threads, heapMiB, stackMiB, onError } = this.#options;
    this.#pool ??= new Piscina({
      filename: file.href,
      workerData,
      minThreads: 1,
      maxThreads: threads,
      idleTimeout: 60_000,
      // A thread that waits for its next task must still tend its sockets.
      atomics: "disabled",
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: heapMiB, stackSizeMb: stackMiB },
    }).on("error", onError);
    return this.#pool;
  }
}

/** The heap is full, or a text has grown past the longest that V8 can hold. */
function isOutOfRoom(thrown: unknown): boolean {
  const { code, message } = thrown as NodeJS.ErrnoException;
  return code === "ERR_WORKER_OUT_OF_MEMORY" || message === "Invalid string length";
}
