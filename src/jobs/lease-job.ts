import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import { type Database, lock } from "../store/database.ts";
import type { Job } from "./job.ts";
import { lockJob, moveJob } from "./move-job.ts";

/** A job and the right to run it. */
export interface LeasedJob {
  job: Job;
  outline: string | null;
  lease: string;
  alone: boolean;
}

/** The oldest job of one project that may start, and how many of the project's jobs are running. */
export interface Candidate {
  id: string;
  project: string;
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
     WHERE size(ready) > 0
     RETURN project, ready[0].id AS id, models - size(ready) AS running ORDER BY ready[0].queued_at`,
  );
}

/** Takes a queued job, unless another worker was faster. */
export function leaseJob(database: Database, id: string, leaseMs: number, log: Logger): Promise<LeasedJob | undefined> {
  const lease = randomUUID();
  return database.transact(async (run) => {
    const stored = await lockJob(run, id);
    if (!stored) return undefined;
    const { outline, alone } = stored;
    if (stored.lease === lease) return { job: stored.job, outline, lease, alone };
    if (stored.job.status !== "queued") return undefined;
    const job = await moveJob(
      run,
      stored,
      { on: "claim", tries: stored.tries + 1, lease: { id: lease, ms: leaseMs } },
      log,
    );
    return job && { job, outline, lease, alone };
  });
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
