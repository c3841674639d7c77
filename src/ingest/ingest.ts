import type { Jobs } from "../jobs/jobs.ts";
import type { Database } from "../store/database.ts";
import type { Disk } from "../store/disk.ts";
import type { ProjectId } from "../store/project-id.ts";
import type { Acceptance, Upload } from "./accept-upload.ts";
import { type EnqueuedChange, enqueueChange } from "./enqueue-change.ts";

/** The ways in for changes to models. Each makes a job, or says why not. */
export interface Ingest {
  /** `signal` drops an upload that is not yet a job. */
  upload(upload: Upload, signal?: AbortSignal): Promise<Acceptance>;
  deleteModel(project: ProjectId, model: string, dry_run: boolean): Promise<EnqueuedChange>;
}

/** `accept` reads an upload in a worker thread. */
export function createIngest(
  database: Database,
  jobs: Jobs,
  accept: Ingest["upload"],
  mostQueued: number,
  disk?: Disk,
): Ingest {
  return {
    async upload(upload, signal) {
      const acceptance = await accept(upload, signal);
      if ("leased" in acceptance && acceptance.leased) await jobs.adopt(acceptance.leased);
      else jobs.wake();
      return acceptance;
    },
    deleteModel(project, model, dry_run) {
      const request = { project, model, outline: null, dry_run, force: false, warnings: [], findings: null };
      // The model's size is not known until the job's turn has come.
      return enqueueChange(database, { ...request, isLong: true }, mostQueued, disk).finally(() => jobs.wake());
    },
  };
}
