import type { Logger } from "pino";
import type { Job } from "../jobs/job.ts";
import type { LeasedJob } from "../jobs/lease-job.ts";
import { type JobMove, moveJob } from "../jobs/move-job.ts";
import type { Database, RunQuery } from "../store/database.ts";
import type { Disk } from "../store/disk.ts";
import { type Head, lockModel } from "../store/models.ts";
import { projectIdSchema } from "../store/project-id.ts";
import { weighWrites } from "../store/weigh-writes.ts";
import { checkRevision } from "./check-revision.ts";
import { changeInStages } from "./delete-in-stages.ts";
import { jobTransactions, Stopped } from "./job-transaction.ts";

export interface JobContext {
  database: Database;
  /** Set if the database is on a disk of this machine. */
  disk?: Disk;
  log: Logger;
  keptRevisions: number;
}

/** Beside its texts. A usual record takes 330 bytes in the log and 250 in the store, with its texts. */
const BYTES_A_RECORD = 500;

/**
 * Runs a leased job. The graph, the revision and the job's success commit together or not at all, and only the delete of
 * a large model has stages before that. Nothing is repeated here. If a commit's answer is lost, the store tells what happened.
 */
export async function applyJob(context: JobContext, leased: LeasedJob, shouldStop: () => boolean): Promise<Job> {
  const { database, disk, log } = context;
  const { project_id, model, dry_run } = leased.job;
  const inTransaction = jobTransactions(database, leased, shouldStop);

  async function step(
    direct: RunQuery,
    commit: () => Promise<void>,
  ): Promise<{ job?: Job; rehearsed?: JobMove["result"] }> {
    const weighed = disk && weighWrites(direct);
    const run = weighed?.run ?? direct;
    const head = await lockModel(run, projectIdSchema.parse(project_id), model);
    checkRevision(leased.job, head);
    const result = await changeInStages(run, { ...context, inTransaction }, leased, head);
    async function finish(): ReturnType<typeof step> {
      if (result && dry_run) return { rehearsed: result };
      const job = result && (await succeed(run, leased, result, log));
      await commit();
      return { job };
    }
    if (!disk || !weighed) return finish();
    // A transaction stays in memory until its commit, so this is the last moment to refuse it, and the best informed.
    return disk.withRoomFor(weighed.bytes() + recordsWritten(result, head) * BYTES_A_RECORD, finish);
  }

  for (;;) {
    const { job, rehearsed } = await inTransaction(step);
    if (job) return job;
    // A dry run is the real write, rolled back, so it reports exactly what that would do.
    if (rehearsed) return database.transact((short) => succeed(short, leased, rehearsed, log));
  }
}

/** The counts of a delete in stages include those that have committed. One stage fits into the disk's headroom. */
function recordsWritten(result: JobMove["result"], { removal }: Head): number {
  const { created = 0, updated = 0, deleted = 0 } = result?.changes ?? {};
  return created + updated + (removal ? 0 : deleted);
}

/** The job is locked last. A lock held through the write would block the job's own heartbeat and its cancel. */
async function succeed(run: RunQuery, leased: LeasedJob, result: JobMove["result"], log: Logger): Promise<Job> {
  // A job that was cancelled or lost its lease has moved, so this does nothing.
  const moved = await moveJob(run, leased, { on: "commit", result }, log);
  if (!moved) throw new Stopped();
  return moved.job;
}
