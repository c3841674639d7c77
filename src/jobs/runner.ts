import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Database } from "../store/database.ts";
import type { Job } from "./job.ts";
import type { JobSettings } from "./job-settings.ts";
import { type Candidate, findCandidates, type LeasedJob, leaseJob, renewLease } from "./lease-job.ts";
import { hasPlace } from "./places.ts";
import { type ReleaseCause, releaseJob } from "./release-job.ts";
import { repeat } from "./repeat.ts";

export interface RunnerParts {
  database: Database;
  log: Logger;
  settings: JobSettings;
  apply(leased: LeasedJob, stopFlag: Int32Array): Promise<Job | ReleaseCause>;
  /** Told of each job that this runner has ended or handed back. */
  onMoved(job: Job): void;
}

interface Work {
  leased: LeasedJob;
  stopFlag: Int32Array;
  done: Promise<void>;
}

/** Jobs accepted here start at once. This interval finds those that other instances accepted or handed back. */
const POLL_MS = 500;
/** The heartbeat also brings word of a cancel from another instance, so it is frequent even under a long lease. */
const SLOWEST_HEARTBEAT_MS = 1000;
const STOP_GRACE_MS = 3000;
/** An instance that Neo4j turns away would use up a job's tries at once. Another may have the right login or certificate. */
const REST_MS = 30_000;

/** Takes jobs, keeps their leases alive while a thread runs them, and hands back what does not commit. */
export class Runner {
  readonly #parts: RunnerParts;
  readonly #work = new Set<Work>();
  /** When each waiting project last had a job started here. */
  #turns = new Map<string, number>();
  #filling?: Promise<void>;
  /** 1 while a job is being leased, whose place must stay free. */
  #leasing = 0;
  #wakes = 0;
  #restsUntil = 0;
  #isStopping = false;
  readonly #stopPolling: () => void;

  constructor(parts: RunnerParts) {
    this.#parts = parts;
    const timer = setInterval(() => this.wake(), POLL_MS);
    this.#stopPolling = () => clearInterval(timer);
  }

  /** Looks for work now. */
  wake(): void {
    const wake = ++this.#wakes;
    this.#filling ??= this.#fill()
      .catch((err) => this.#parts.log.debug({ err }, "could not look for jobs"))
      .finally(() => {
        this.#filling = undefined;
        // A job may have been accepted after the search began.
        if (this.#wakes > wake) this.wake();
      });
  }

  /** Runs a job that was leased as it was stored, or hands it back if there is no room after all. */
  async adopt(leased: LeasedJob): Promise<void> {
    if (this.#hasRoom() && this.#hasPlace(leased.job.project_id, leased.isLong)) this.#start(leased);
    else await this.#release(leased, { cause: "stop" });
  }

  isRunning(jobId: string): boolean {
    return [...this.#work].some(({ leased }) => leased.job.id === jobId);
  }

  /** Asks the job to stop, if it runs here. */
  interrupt(jobId: string): void {
    for (const { leased, stopFlag } of this.#work) if (leased.job.id === jobId) Atomics.store(stopFlag, 0, 1);
  }

  /** Takes no more jobs, and hands back those that are running. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    this.#stopPolling();
    await this.#filling;
    for (const { leased } of this.#work) this.interrupt(leased.job.id);
    await Promise.race([
      Promise.all([...this.#work].map((work) => work.done)),
      sleep(STOP_GRACE_MS, null, { ref: false }),
    ]);
    await Promise.all([...this.#work].map((work) => this.#release(work.leased, { cause: "stop" })));
  }

  #hasRoom(): boolean {
    const isReserved = [...this.#work].some((work) => work.leased.alone);
    const isResting = performance.now() < this.#restsUntil;
    const isFull = this.#work.size + this.#leasing >= this.#parts.settings.concurrency;
    return !this.#isStopping && !isReserved && !isResting && !isFull;
  }

  #hasPlace(project: string, isLong: boolean): boolean {
    const running = [...this.#work].map((work) => work.leased);
    return hasPlace(project, isLong, running, this.#parts.settings.concurrency);
  }

  async #fill(): Promise<void> {
    const { database, settings, log } = this.#parts;
    // Whoever waits for the job that has just ended is answered first.
    await nextTurn();
    while (this.#hasRoom()) {
      const candidates = await findCandidates(database);
      // An adopted job may have taken the place meanwhile.
      const next = this.#hasRoom() && this.#choose(candidates);
      if (!next) return;
      this.#leasing = 1;
      try {
        const leased = await leaseJob(database, next, settings.leaseMs, log);
        if (leased) this.#start(leased);
      } finally {
        this.#leasing = 0;
      }
    }
  }

  #start(leased: LeasedJob): void {
    const stopFlag = new Int32Array(new SharedArrayBuffer(4));
    const work: Work = { leased, stopFlag, done: this.#run(leased, stopFlag, [...this.#work]) };
    this.#work.add(work);
    void work.done.then(() => {
      this.#work.delete(work);
      this.wake();
    });
  }

  /** The project with the fewest running jobs, then the one that has waited longest for a turn. */
  #choose(candidates: Candidate[]): Candidate | undefined {
    const turn = ({ project }: Candidate): number => this.#turns.get(project) ?? 0;
    const next = candidates
      .sort((a, b) => a.running - b.running || turn(a) - turn(b))
      .find(({ project, isLong }) => this.#hasPlace(project, isLong));
    this.#turns = new Map(candidates.map((candidate) => [candidate.project, turn(candidate)]));
    if (next) this.#turns.set(next.project, performance.now());
    return next;
  }

  async #run(leased: LeasedJob, stopFlag: Int32Array, others: readonly Work[]): Promise<void> {
    const { database, settings, log, apply, onMoved } = this.#parts;
    const stopHeartbeat = repeat(
      "renew a lease",
      Math.min(settings.leaseMs / 5, SLOWEST_HEARTBEAT_MS),
      log,
      async () => {
        if (!(await renewLease(database, leased, settings.leaseMs))) Atomics.store(stopFlag, 0, 1);
      },
    );
    if (leased.alone) await Promise.all(others.map((work) => work.done));
    const result = await apply(leased, stopFlag);
    stopHeartbeat();
    if ("isInstanceAtFault" in result && result.isInstanceAtFault) this.#restsUntil = performance.now() + REST_MS;
    if ("cause" in result) await this.#release(leased, result);
    else onMoved(result);
  }

  /** If this fails, the lease runs out and a janitor releases the job. */
  async #release({ job, lease }: LeasedJob, release: ReleaseCause): Promise<void> {
    const { database, log, onMoved } = this.#parts;
    try {
      const moved = await releaseJob(database, { id: job.id, lease }, release, log);
      if (moved) onMoved(moved);
    } catch (err) {
      log.warn({ job_id: job.id, err }, "could not hand a job back");
    }
  }
}
