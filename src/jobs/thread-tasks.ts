// The entry point of the worker threads. Parsing, walking and packing for Neo4j all block, so they happen here,
// on a connection of the thread's own, and not on the thread that serves HTTP.

import { workerData } from "piscina";
import { createLog } from "../log/create-log.ts";
import type { Job } from "../records/job.ts";
import { Database } from "../store/database.ts";
import { Unavailable } from "../store/neo4j-errors.ts";
import { sweepArchives } from "../store/sweep-archives.ts";
import { type Acceptance, type Upload, uploadAcceptor } from "./accept-upload.ts";
import { applyJob } from "./apply-job.ts";
import type { Claim } from "./claim-job.ts";
import { explainFailure } from "./explain-failure.ts";
import type { JobSettings } from "./job-settings.ts";
import type { Setback } from "./release-job.ts";

const settings: JobSettings = workerData;
const database = new Database(settings.connection);
const log = createLog(settings.logLevel);
const acceptUpload = uploadAcceptor(database, settings.limits, settings.mostQueued);

/** An error loses its class between threads, so an outage crosses as a value. */
export async function accept(upload: Upload): Promise<Acceptance | { outcome: "unavailable" }> {
  try {
    return await acceptUpload(upload);
  } catch (thrown) {
    if (!(thrown instanceof Unavailable)) throw thrown;
    log.warn({ err: thrown }, "upload not stored");
    return { outcome: "unavailable" };
  }
}

/** The job stops at its next statement once `stopFlag`, which is shared memory, is set. */
export async function apply({ claim, stopFlag }: { claim: Claim; stopFlag: Int32Array }): Promise<Job | Setback> {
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
