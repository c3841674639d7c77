import { type Enqueued, enqueueJob, type JobRequest } from "../jobs/enqueue-job.ts";
import { type ArchivedBundle, openArchive, storeBundle } from "../store/archive.ts";
import type { Database, RunQuery } from "../store/database.ts";
import { modelKey } from "../store/keys.ts";

export interface ChangeRequest extends Omit<JobRequest, "attach" | "extraMs"> {
  /** Needed only if the archive lacks the outline. */
  bundle?: ArchivedBundle;
}

const CHARACTERS_A_MS = 2000;

/** Queues the job of an upload or a delete, and stores its bundle in the same transaction. */
export function enqueueChange(
  database: Database,
  { bundle, ...request }: ChangeRequest,
  mostQueued: number,
): Promise<Enqueued> {
  const { project, model, outline } = request;
  const key = modelKey(project, model);
  async function attach(run: RunQuery): Promise<boolean> {
    if (outline === null) await openArchive(run, key, []);
    else if (bundle) await storeBundle(run, key, outline, bundle);
    else return (await openArchive(run, key, [outline])).has(outline);
    return true;
  }
  return enqueueJob(database, { ...request, attach, extraMs: (bundle?.characters ?? 0) / CHARACTERS_A_MS }, mostQueued);
}
