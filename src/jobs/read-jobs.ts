import { type Database, lock } from "../store/database.ts";
import { modelKey } from "../store/keys.ts";
import type { ProjectId } from "../store/project-id.ts";
import { type Job, type JobStatus, parseJob } from "./job.ts";

interface JobRow {
  id: string;
  document: string | null;
  isFresh: boolean;
}

/** No commit takes this long to apply. */
const FRESH_MS = 10 * 60_000;
const COLUMNS = `j.id AS id, j.document AS document, coalesce(j.ended_at > timestamp() - ${FRESH_MS}, true) AS isFresh`;

export async function readJob(database: Database, project: ProjectId, id: string): Promise<Job | undefined> {
  const rows = await database.run<JobRow>(`MATCH (j:BehaviorJob {id: $id}) RETURN ${COLUMNS}`, { id });
  return (await settled(database, rows)).find((job) => job.project_id === project);
}

export interface JobFilter {
  model?: string;
  status?: JobStatus;
  /** Only jobs accepted before the one with this sequence number. */
  before?: number;
  limit: number;
}

/** Newest first. */
export async function listJobs(
  database: Database,
  project: ProjectId,
  { model, status, before = Number.MAX_SAFE_INTEGER, limit }: JobFilter,
): Promise<{ job: Job; sequence: number }[]> {
  const rows = await database.run<JobRow & { sequence: number }>(
    `MATCH (j:BehaviorJob) USING INDEX j:BehaviorJob(project, sequence)
     WHERE j.project = $project AND j.sequence < $before
       AND ($key IS NULL OR j.model_key = $key) AND ($status IS NULL OR j.status = $status)
     WITH j ORDER BY j.project DESC, j.sequence DESC LIMIT toInteger($limit)
     RETURN ${COLUMNS}, j.sequence AS sequence`,
    { project, before, limit, status: status ?? null, key: model === undefined ? null : modelKey(project, model) },
  );
  const sequences = new Map(rows.map((row) => [row.id, row.sequence]));
  return (await settled(database, rows)).map((job) => ({ job, sequence: sequences.get(job.id) ?? 0 }));
}

/**
 * A commit is applied piece by piece, so a job can read `succeeded` before its revision shows. Its lock is held
 * until all of the commit does: passing through that lock is what makes "succeeded" mean "served everywhere".
 */
async function settled(database: Database, rows: readonly JobRow[]): Promise<Job[]> {
  const jobs = new Map(rows.map((row) => [row.id, parseJob(row.document)]));
  const unsure = rows.filter(({ id, isFresh }) => {
    const job = jobs.get(id);
    return !job || (job.status === "succeeded" && isFresh);
  });
  if (unsure.length > 0) {
    const again = await database.run<JobRow>(
      `UNWIND $ids AS id MATCH (j:BehaviorJob {id: id}) ${lock("j")} RETURN ${COLUMNS}`,
      { ids: unsure.map((row) => row.id) },
    );
    for (const { id, document } of again) jobs.set(id, parseJob(document));
  }
  return [...jobs.values()].filter((job) => job !== undefined);
}

export async function hasOpenJob(database: Database, project: ProjectId, model: string): Promise<boolean> {
  const rows = await database.run(
    "MATCH (j:BehaviorOpenJob {project: $project, model_key: $key}) RETURN j.id LIMIT 1",
    {
      project,
      key: modelKey(project, model),
    },
  );
  return rows.length > 0;
}

/** How many jobs are open in each status, and how long ago the oldest of them was accepted. */
export function measureQueue(database: Database): Promise<{ status: JobStatus; jobs: number; ageMs: number }[]> {
  return database.run(
    "MATCH (j:BehaviorOpenJob) RETURN j.status AS status, count(*) AS jobs, timestamp() - min(j.queued_at) AS ageMs",
  );
}
