import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import { type Database, lock } from "../store/database.ts";
import { parseJob } from "./job.ts";
import { lockJob, moveJob, type StoredJob } from "./move-job.ts";

/** A job and the right to run it. */
export interface LeasedJob extends Pick<StoredJob, "job" | "document" | "outline" | "alone" | "tries" | "isLong"> {
  lease: string;
}

/** The oldest long or short job of one project that may start, and how many of the project's jobs are running. */
export interface Candidate {
  id: string;
  document: string;
  project: string;
  isLong: boolean;
  running: number;
}

/** A job may start when it is its model's oldest open job. */
export function findCandidates(database: Database): Promise<Candidate[]> {
  return database.run(
    `MATCH (j:BehaviorOpenJob)
     WITH j ORDER BY coalesce(j.sequence, 0)
     WITH j.model_key AS model, collect(j)[0] AS j ORDER BY j.sequence
     WITH j.project AS project, collect(j) AS firsts
     WITH project, [j IN firsts WHERE j.status = "queued"] AS ready, size(firsts) AS models
     UNWIND [true, false] AS isLong
     WITH project, isLong, models - size(ready) AS running, [j IN ready WHERE coalesce(j.is_long, false) = isLong][0] AS j
     WHERE j IS NOT NULL
     RETURN project, j.id AS id, j.document AS document, isLong, running ORDER BY j.queued_at`,
  );
}

/** Takes a queued job, unless it has moved since it was read. */
export async function leaseJob(
  database: Database,
  { id, document }: Pick<Candidate, "id" | "document">,
  leaseMs: number,
  log: Logger,
): Promise<LeasedJob | undefined> {
  // A candidate is read without a lock, so its document may be of another moment than its status.
  if (parseJob(document)?.status !== "queued") return undefined;
  const lease = { id: randomUUID(), ms: leaseMs };
  // A statement whose answer is lost is sent again, and then finds the job moved by its own first sending.
  const moved = await moveJob(database.run, { document }, { on: "claim", moreTries: 1, lease }, log);
  return heldBy(lease.id, moved ?? (await lockJob(database.run, id)));
}

export function heldBy(lease: string, stored: StoredJob | undefined): LeasedJob | undefined {
  return stored?.lease === lease ? { ...stored, lease } : undefined;
}

/** Extends the lease, and says whether the work should go on. */
export async function renewLease(database: Database, { job, lease }: LeasedJob, leaseMs: number): Promise<boolean> {
  const [row] = await database.run<{ status: string }>(
    `MATCH (j:BehaviorJob {id: $id}) ${lock("j")}
     WITH j WHERE j.lease = $lease SET j.lease_until = timestamp() + toInteger($leaseMs) RETURN j.status AS status`,
    { id: job.id, lease, leaseMs },
  );
  return row?.status === "running";
}
