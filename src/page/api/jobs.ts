import { type ApiError, hasStatus, isPassing, type Query, read } from "./client.ts";
import type { Job } from "./shapes.ts";

const POLL_MS = 250;
const OUTAGE_PAUSE_MS = 1000;
/** A service that answers all else, and fails this upload so often, will not take it. */
const MOST_SENDINGS = 4;
const OPEN_STATUSES = ["queued", "running", "cancelling"];

/** The service may have taken the upload, and does not say what became of it. */
export class FateUnknown extends Error {}

export interface UploadQuery extends Query {
  project_id: string;
  dry_run?: true;
  if_revision?: number;
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Uploads a model's files, and resolves when its job has ended. `onSilence` is told of a sending that got no answer. */
export async function ingest(files: File[], query: UploadQuery, onSilence: () => void): Promise<Job> {
  let job = await send(files, query, onSilence);
  while (OPEN_STATUSES.includes(job.status)) {
    await pause(POLL_MS);
    // An accepted job outlives an outage, so it is waited for through one.
    job = await read<Job>(`/ingest-jobs/${job.id}`, { project_id: query.project_id }).catch((thrown) =>
      isPassing(thrown) ? job : Promise.reject(query.dry_run ? thrown : new FateUnknown(thrown.message)),
    );
  }
  return job;
}

/** An upload without an answer may have been stored. Sent again under the same key, it gets the job that it made. */
async function send(files: File[], query: UploadQuery, onSilence: () => void): Promise<Job> {
  const body = new FormData();
  for (const file of files) body.append("file", file);
  // `randomUUID` is missing on a page that comes over plain HTTP.
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  for (let sendings = 1; ; sendings++) {
    try {
      return await read<Job>("/ingest-jobs", query, { method: "POST", body, headers });
    } catch (thrown) {
      const mayBeStored = !query.dry_run && isPassing(thrown) && (thrown as ApiError).code !== "disk-full";
      if (sendings === 1 && !mayBeStored) throw thrown;
      if (sendings === MOST_SENDINGS || !(mayBeStored || hasStatus(thrown, 429)))
        throw new FateUnknown((thrown as Error).message);
    }
    onSilence();
    await untilServiceAnswers(query.project_id);
  }
}

async function untilServiceAnswers(project_id: string): Promise<void> {
  do await pause(OUTAGE_PAUSE_MS);
  while (await read("/ingest-jobs", { project_id, limit: 1 }).then(() => false, isPassing));
}
