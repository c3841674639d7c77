import { type Enqueued, enqueueJob, type JobRequest } from "../jobs/enqueue-job.ts";
import { type ArchivedBundle, openArchive, storeBundle } from "../store/archive.ts";
import type { Database, RunQuery } from "../store/database.ts";
import { type Disk, DiskFull } from "../store/disk.ts";
import { modelKey } from "../store/keys.ts";

export interface ChangeRequest extends Omit<JobRequest, "attach" | "extraMs"> {
  /** Needed only if the archive lacks the outline. */
  bundle?: ArchivedBundle;
}

export type EnqueuedChange = Enqueued | { outcome: "disk-full"; message: string };

const CHARACTERS_A_MS = 2000;

/** Queues the job of an upload or a delete, and stores its bundle in the same transaction. */
export async function enqueueChange(
  database: Database,
  { bundle, ...request }: ChangeRequest,
  mostQueued: number,
  disk?: Disk,
): Promise<EnqueuedChange> {
  const { project, model, outline } = request;
  const key = modelKey(project, model);
  async function attach(run: RunQuery): Promise<boolean> {
    if (outline === null) await openArchive(run, key, []);
    else if (bundle) await storeBundle(run, key, outline, bundle);
    else return (await openArchive(run, key, [outline])).has(outline);
    return true;
  }
  const characters = bundle?.characters ?? 0;
  const enqueue = () => enqueueJob(database, { ...request, attach, extraMs: characters / CHARACTERS_A_MS }, mostQueued);
  try {
    // A bundle is stored compressed, and twice: in the log and in the store.
    return await (disk ? disk.withRoomFor(characters, enqueue) : enqueue());
  } catch (thrown) {
    if (!(thrown instanceof DiskFull)) throw thrown;
    return { outcome: "disk-full", message: thrown.message };
  }
}
