import type { ResourceLimits } from "node:worker_threads";
import type { Logger } from "pino";
import { Piscina } from "piscina";
import type { Acceptance, Upload } from "../../ingest/accept-upload.ts";
import type { Job } from "../../jobs/job.ts";
import type { LeasedJob } from "../../jobs/lease-job.ts";
import type { ReleaseCause } from "../../jobs/release-job.ts";
import { Unavailable } from "../../store/neo4j-errors.ts";
import { FairTurns } from "./fair-turns.ts";
import type { default as accept, ReaderTask } from "./reader-thread.ts";
import type { ThreadSettings } from "./thread-settings.ts";

/** An upload of up to this size is read in a moment, and cannot be what fills a thread's heap. */
const SMALL_BYTES = 1024 * 1024;
const READ_AT_ONCE = 2;
const READER = "./reader-thread.js";

/** Twice Node's own. Most batches are then written before the collector has had to copy their records. */
const WRITER_LIMITS = { maxYoungGenerationSizeMb: 96 };

/** A thread that reads small uploads, one for large ones, and one that runs jobs. A thread that dies is replaced. */
export class IngestThreads {
  readonly #start: (file: string, limits?: ResourceLimits) => Piscina;
  readonly #smallReader: Piscina;
  /** Started by the first large upload. A long parse there holds up no small one. */
  #largeReader?: Piscina;
  readonly #writer: Piscina;
  readonly #turns = new FairTurns(READ_AT_ONCE);

  constructor(settings: ThreadSettings, log: Logger) {
    this.#start = (file, resourceLimits) =>
      new Piscina({
        filename: new URL(file, import.meta.url).href,
        workerData: settings,
        minThreads: 1,
        maxThreads: 1,
        // Tasks spend most of their time waiting for Neo4j, whose sockets need the thread's event loop.
        concurrentTasksPerWorker: settings.jobs.concurrency + 16,
        atomics: "disabled",
        recordTiming: false,
        resourceLimits,
      }).on("error", (err) => log.error({ err }, "worker thread failed"));
    this.#smallReader = this.#start(READER);
    this.#writer = this.#start("./writer-thread.js", WRITER_LIMITS);
  }

  /** Uploads take turns, since reading one takes many times its size in memory. */
  async accept(upload: Upload, signal?: AbortSignal): Promise<Acceptance> {
    const dropFlag = new Int32Array(new SharedArrayBuffer(4));
    signal?.addEventListener("abort", () => Atomics.store(dropFlag, 0, 1));
    const isLarge = upload.bytes.length > SMALL_BYTES;
    try {
      return await this.#turns.run(upload.project, isLarge, () => this.#read({ upload, dropFlag }, isLarge), signal);
    } catch (thrown) {
      if (signal?.aborted && thrown === signal.reason) return { outcome: "dropped" };
      throw thrown;
    }
  }

  async #read(task: ReaderTask, isLarge: boolean): Promise<Acceptance> {
    const { buffer, byteLength } = task.upload.bytes;
    // A small Buffer shares its memory with others, and must be copied instead.
    const transferList = isLarge && byteLength === buffer.byteLength ? [buffer as ArrayBuffer] : [];
    if (isLarge) this.#largeReader ??= this.#start(READER);
    const reader = (isLarge && this.#largeReader) || this.#smallReader;
    try {
      const result: Awaited<ReturnType<typeof accept>> = await reader.run(task, { transferList });
      if (result.outcome === "unavailable") throw new Unavailable("Neo4j is not available.");
      return result;
    } catch (thrown) {
      if ((thrown as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw thrown;
      if (!isLarge) throw new Unavailable("The service ran out of memory.", { cause: thrown });
      return { outcome: "out-of-memory" };
    }
  }

  async apply(leased: LeasedJob, stopFlag: Int32Array): Promise<Job | ReleaseCause> {
    try {
      return await this.#writer.run({ leased, stopFlag });
    } catch (thrown) {
      return { cause: "interruption", reason: `The worker's thread died: ${(thrown as Error).message}` };
    }
  }

  sweep(): Promise<void> {
    return this.#writer.run(undefined, { name: "sweep" });
  }

  /** Ends the threads at once. Neo4j rolls back whatever they had open. */
  async close(): Promise<void> {
    await Promise.all([this.#smallReader.destroy(), this.#largeReader?.destroy(), this.#writer.destroy()]);
  }
}
