import type { Job } from "../records/job.ts";
import { sweepArchives } from "../store/sweep-archives.ts";
import { applyJob } from "./apply-job.ts";
import type { Claim } from "./claim-job.ts";
import { explainFailure } from "./explain-failure.ts";
import type { Setback } from "./release-job.ts";
import { database, log, settings } from "./thread-context.ts";

/** The job stops at its next statement once `stopFlag`, which is shared memory, is set. */
export default async function apply({
  claim,
  stopFlag,
}: {
  claim: Claim;
  stopFlag: Int32Array;
}): Promise<Job | Setback> {
  const shouldStop = (): boolean => Atomics.load(stopFlag, 0) !== 0;
  try {
    return await applyJob({ database, log, keptRevisions: settings.keptRevisions }, claim, shouldStop);
  } catch (thrown) {
    return explainFailure(thrown, claim, database, log);
  }
}

export function sweep(): Promise<void> {
  return sweepArchives(database);
}
