import { applyJob } from "../../ingest/apply-job.ts";
import { explainFailure } from "../../ingest/explain-failure.ts";
import { expectBundle } from "../../ingest/load-bundle.ts";
import type { Job } from "../../jobs/job.ts";
import type { LeasedJob } from "../../jobs/lease-job.ts";
import type { ReleaseCause } from "../../jobs/release-job.ts";
import { sweepArchives } from "../../store/sweep-archives.ts";
import { onAnnouncement } from "./announcements.ts";
import { releaseMemoryAfterTask } from "./release-memory.ts";
import { database, disk, log, settings } from "./thread-context.ts";

const MANY_RECORDS = 200_000;

if (settings.jobs.concurrency > 0) onAnnouncement(expectBundle);

/** The job stops at its next statement once `stopFlag`, which is shared memory, is set. */
export default async function apply({
  leased,
  stopFlag,
}: {
  leased: LeasedJob;
  stopFlag: Int32Array;
}): Promise<Job | ReleaseCause> {
  const shouldStop = (): boolean => Atomics.load(stopFlag, 0) !== 0;
  try {
    const job = await applyJob({ database, disk, log, keptRevisions: settings.keptRevisions }, leased, shouldStop);
    const { created = 0, updated = 0, deleted = 0 } = job.changes ?? {};
    releaseMemoryAfterTask(created + updated + deleted > MANY_RECORDS);
    return job;
  } catch (thrown) {
    return explainFailure(thrown, leased, database, log);
  }
}

export function sweep(): Promise<void> {
  return sweepArchives(database);
}
