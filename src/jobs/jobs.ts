import { EventEmitter } from "node:events";
import type { Logger } from "pino";
import type { Database } from "../store/database.ts";
import type { ProjectId } from "../store/project-id.ts";
import { cancelJob } from "./cancel-job.ts";
import { pruneJobs, recoverJobs, SUSPICIOUS_AGE_MS, unblockJobs } from "./janitor.ts";
import { hasEnded, type Job } from "./job.ts";
import { cancelTimes } from "./job-machine.ts";
import type { JobSettings } from "./job-settings.ts";
import type { LeasedJob } from "./lease-job.ts";
import { readJob } from "./read-jobs.ts";
import { repeat } from "./repeat.ts";
import { Runner, type RunnerParts } from "./runner.ts";

const TIDY_MS = 60_000;
// A job that ends here wakes its waiters at once. One that runs elsewhere is polled, ever less often, so that
// waiters on a slow database do not make it slower still.
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 1000;

/** What the queue leaves to others. */
export interface JobWork extends Pick<RunnerParts, "apply"> {
  /** Removes what ended jobs have left behind. */
  sweep(): Promise<void>;
}

/** One instance's share of the job system. The queue itself is in Neo4j, and any instance may run any job. */
export class Jobs {
  /** Emits `ended` for each job that this instance has ended. */
  readonly events = new EventEmitter<{ ended: [Job] }>().setMaxListeners(0);
  readonly #database: Database;
  readonly #settings: JobSettings;
  readonly #log: Logger;
  readonly #work: JobWork;
  readonly #timers: (() => void)[] = [];
  #runner?: Runner;
  #isStopping = false;

  constructor(database: Database, settings: JobSettings, work: JobWork, log: Logger) {
    this.#database = database;
    this.#settings = settings;
    this.#log = log;
    this.#work = work;
  }

  /** Begins to run jobs. The database must be migrated. */
  start(): void {
    const database = this.#database;
    const settings = this.#settings;
    const log = this.#log;
    const work = this.#work;
    const onMoved = (job: Job): void => this.#onMoved(job);
    this.#runner = new Runner({
      database,
      settings,
      log,
      onMoved,
      apply: (leased, flag) => work.apply(leased, flag),
    });
    this.#timers.push(
      repeat("recover jobs", cancelTimes(settings.cancelMs).recoveryMs, log, async () =>
        (await recoverJobs(database, log)).forEach(onMoved),
      ),
      repeat("unblock jobs", SUSPICIOUS_AGE_MS, log, () => unblockJobs(database)),
      repeat("tidy the store", Math.min(TIDY_MS, settings.retentionMs), log, async () => {
        await pruneJobs(database, settings.retentionMs);
        await work.sweep();
      }),
    );
  }

  /** Looks for work now, as after a job has been queued. */
  wake(): void {
    this.#runner?.wake();
  }

  /** Runs a job that this instance leased as it stored it. */
  async adopt(leased: LeasedJob): Promise<void> {
    await this.#runner?.adopt(leased);
  }

  async cancel(project: ProjectId, id: string): ReturnType<typeof cancelJob> {
    const { graceMs } = cancelTimes(this.#settings.cancelMs);
    const result = await cancelJob(this.#database, { project, id, deadlineMs: graceMs }, this.#log);
    if (result && !result.isRefused) {
      this.#runner?.interrupt(id);
      this.#onMoved(result.job);
    }
    return result;
  }

  /** The job once it has ended, or as it last was when `signal` aborts or the service stops. Never throws. */
  async wait(project: ProjectId, job: Job, signal: AbortSignal): Promise<Job> {
    let latest = job;
    let interrupt = (): void => {};
    const onEnded = (ended: Job): void => {
      if (ended.id !== job.id) return;
      latest = ended;
      interrupt();
    };
    const onAbort = (): void => interrupt();
    const goesOn = (): boolean => !hasEnded(latest.status) && !signal.aborted && !this.#isStopping;
    const onUnread = (err: unknown): undefined => void this.#log.debug({ err, job_id: job.id }, "could not read a job");
    this.events.on("ended", onEnded);
    signal.addEventListener("abort", onAbort);
    for (let pause = FIRST_PAUSE_MS; goesOn(); pause = Math.min(LONGEST_PAUSE_MS, pause * 1.5)) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, this.#runner?.isRunning(job.id) ? LONGEST_PAUSE_MS : pause);
        interrupt = () => {
          clearTimeout(timer);
          resolve();
        };
      });
      const read = goesOn() ? await readJob(this.#database, project, job.id).catch(onUnread) : undefined;
      if (read && !hasEnded(latest.status)) latest = read;
    }
    this.events.off("ended", onEnded);
    signal.removeEventListener("abort", onAbort);
    return latest;
  }

  /** Resolves when a job of this instance has written to the project, or else after `ms`. */
  untilChanged(project: ProjectId, ms: number): Promise<void> {
    return new Promise((resolve) => {
      const settle = (): void => {
        clearTimeout(timer);
        this.events.off("ended", onEnded);
        resolve();
      };
      const onEnded = ({ project_id, status, dry_run }: Job): void => {
        if (project_id === project && status === "succeeded" && !dry_run) settle();
      };
      const timer = setTimeout(settle, ms);
      this.events.on("ended", onEnded);
    });
  }

  /** Hands running jobs back. Uploads are still accepted, for other instances or the next start to run. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    for (const stopTimer of this.#timers) stopTimer();
    await this.#runner?.stop();
  }

  #onMoved(job: Job): void {
    const { id: job_id, project_id, status, revision, changes, error } = job;
    this.#log.info({ job_id, project_id, status, revision, changes, error: error?.code }, "job moved");
    if (hasEnded(status)) this.events.emit("ended", job);
    this.#runner?.wake();
  }
}
