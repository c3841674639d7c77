import { EventEmitter } from "node:events";
import type { Logger } from "pino";
import { hasEnded, type Job } from "../records/job.ts";
import type { ProjectId } from "../records/project-id.ts";
import type { Database } from "../store/database.ts";
import type { Upload } from "./accept-upload.ts";
import { cancelJob } from "./cancel-job.ts";
import { type Enqueued, enqueueJob } from "./enqueue-job.ts";
import { pruneJobs, recoverJobs } from "./janitor.ts";
import type { JobSettings } from "./job-settings.ts";
import { readJob } from "./read-jobs.ts";
import { repeat } from "./repeat.ts";
import { Runner } from "./runner.ts";
import { Threads } from "./threads.ts";

const RECOVERY_MS = 500;
const TIDY_MS = 60_000;
/** A job that ends here wakes its waiters at once. This is for one that another instance runs. */
const WAIT_POLL_MS = 100;
/** A job that runs here is read only now and then, to keep its status current. */
const TICKS_FOR_OWN_JOB = 20;

/** One instance's share of the job system. The queue itself is in Neo4j, and any instance may run any job. */
export class Jobs {
  /** Emits `ended` for each job that this instance has ended. */
  readonly events = new EventEmitter<{ ended: [Job] }>().setMaxListeners(0);
  readonly #database: Database;
  readonly #settings: JobSettings;
  readonly #log: Logger;
  readonly #threads: Threads;
  readonly #timers: (() => void)[] = [];
  #runner?: Runner;
  #isStopping = false;

  constructor(database: Database, settings: JobSettings, log: Logger) {
    this.#database = database;
    this.#settings = settings;
    this.#log = log;
    this.#threads = new Threads(settings, log);
  }

  /** Begins to run jobs. The database must be migrated. */
  start(): void {
    const [database, settings, log, threads] = [this.#database, this.#settings, this.#log, this.#threads];
    const onMoved = (job: Job): void => this.#onMoved(job);
    this.#runner = new Runner({ database, settings, log, onMoved, apply: (claim, flag) => threads.apply(claim, flag) });
    this.#timers.push(
      repeat("recover jobs", RECOVERY_MS, log, async () => (await recoverJobs(database, log)).forEach(onMoved)),
      repeat("tidy the store", Math.min(TIDY_MS, settings.retentionMs), log, async () => {
        await pruneJobs(database, settings.retentionMs);
        await threads.sweep();
      }),
    );
  }

  async upload(upload: Upload): ReturnType<Threads["accept"]> {
    const acceptance = await this.#threads.accept(upload);
    if (acceptance.outcome === "queued") this.#runner?.wake();
    return acceptance;
  }

  async deleteModel(project: ProjectId, model: string, dry_run: boolean): Promise<Enqueued> {
    const request = { project, model, outline: null, dry_run, force: false, warnings: [], findings: null };
    const enqueued = await enqueueJob(this.#database, request, this.#settings.mostQueued);
    this.#runner?.wake();
    return enqueued;
  }

  async cancel(project: ProjectId, id: string): ReturnType<typeof cancelJob> {
    const result = await cancelJob(this.#database, { project, id, deadlineMs: this.#settings.cancelMs }, this.#log);
    if (result && !result.isRefused) {
      this.#runner?.interrupt(id);
      this.#onMoved(result.job);
    }
    return result;
  }

  /** The job once it has ended, or as it last was when the time is up or the service stops. Never throws. */
  wait(project: ProjectId, job: Job, ms: number): Promise<Job> {
    return new Promise((resolve) => {
      let latest = job;
      const finish = (): void => {
        stopPolling();
        clearTimeout(timer);
        this.events.off("ended", notice);
        resolve(latest);
      };
      const notice = (seen: Job | undefined): void => {
        if (seen?.id !== job.id) return;
        latest = seen;
        if (hasEnded(seen.status)) finish();
      };
      const timer = setTimeout(finish, ms);
      let ticks = 0;
      const stopPolling = repeat("read a job", WAIT_POLL_MS, this.#log, async () => {
        if (this.#isStopping) finish();
        else if (++ticks % TICKS_FOR_OWN_JOB === 0 || !this.#runner?.isRunning(job.id))
          notice(await readJob(this.#database, project, job.id));
      });
      this.events.on("ended", notice);
      notice(job);
    });
  }

  /** Hands running jobs back. Uploads are still accepted, for other instances or the next start to run. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    for (const stopTimer of this.#timers) stopTimer();
    await this.#runner?.stop();
  }

  close(): Promise<void> {
    return this.#threads.close();
  }

  #onMoved(job: Job): void {
    const { id: job_id, project_id, status, revision, changes, error } = job;
    this.#log.info({ job_id, project_id, status, revision, changes, error: error?.code }, "job moved");
    if (hasEnded(status)) this.events.emit("ended", job);
    this.#runner?.wake();
  }
}
