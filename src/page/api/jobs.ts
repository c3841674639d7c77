import { isPassing, read } from "./client.ts";
import type { Job } from "./shapes.ts";

const POLL_MS = 250;
const OPEN_STATUSES = ["queued", "running", "cancelling"];

/** Uploads a file, and resolves when its job has ended. */
export async function ingest(project_id: string, file: File, dry_run: boolean): Promise<Job> {
  const body = new FormData();
  body.set("file", file);
  let job = await read<Job>("/ingest-jobs", { project_id, dry_run }, { method: "POST", body });
  while (OPEN_STATUSES.includes(job.status)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    // An accepted job outlives an outage, so it is waited for through one.
    job = await read<Job>(`/ingest-jobs/${job.id}`, { project_id }).catch((thrown) =>
      isPassing(thrown) ? job : Promise.reject(thrown),
    );
  }
  return job;
}
