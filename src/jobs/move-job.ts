import type { Logger } from "pino";
import { lock, type RunQuery } from "../store/database.ts";
import { hasEnded, type Job, type JobEvent, nextStatus } from "./job.ts";

/** A job with what only workers need to know of it. */
export interface StoredJob {
  job: Job;
  /** The hash of the outline to apply. Null for a delete. */
  outline: string | null;
  /** Names one try of the job. Only its holder may commit. */
  lease: string | null;
  /** The lease has run out, or the time for a cooperative cancel has. */
  overdue: boolean;
  tries: number;
  /** The job is suspected of taking others down with it. */
  alone: boolean;
  /** A stage of the job has committed, so it can no longer be cancelled. */
  isBound: boolean;
}

/** Cypher that is true where the job `j` is overdue. Times are the database's, so instances' clocks do not matter. */
export const IS_OVERDUE = "coalesce(j.lease_until < timestamp() OR j.cancel_by < timestamp(), false)";

/** The job as it is, and will stay until the transaction ends. */
export async function lockJob(run: RunQuery, id: string): Promise<StoredJob | undefined> {
  const [row] = await run<Omit<StoredJob, "job"> & { document: string }>(
    `MATCH (j:BehaviorJob {id: $id}) ${lock("j")}
     RETURN j.document AS document, j.outline AS outline, j.lease AS lease, j.tries AS tries, j.alone AS alone,
            ${IS_OVERDUE} AS overdue, coalesce(j.is_bound, false) AS isBound`,
    { id },
  );
  if (!row) return undefined;
  const { document, ...rest } = row;
  return { job: JSON.parse(document), ...rest };
}

export interface JobMove {
  on: JobEvent;
  reason?: string;
  result?: Partial<Pick<Job, "revision" | "changes" | "change_list" | "warnings" | "error">>;
  tries?: number;
  alone?: boolean;
  lease?: { id: string; ms: number };
  /** How long the worker has to stop by itself. */
  cancelMs?: number;
}

/** The one place where a job's status changes. The job must be locked. An illegal move is logged and refused. */
export async function moveJob(run: RunQuery, stored: StoredJob, move: JobMove, log: Logger): Promise<Job | undefined> {
  const { job: before } = stored;
  const status = nextStatus(before.status, move.on);
  if (!status) {
    log.warn({ job_id: before.id, status: before.status, move: move.on }, "illegal job move refused");
    return undefined;
  }
  const entry = { status, at: new Date().toISOString(), reason: move.reason };
  const job: Job = { ...before, ...move.result, status, history: [...before.history, entry] };
  const isHeld = status === "running" || status === "cancelling";
  await run(
    `MATCH (j:BehaviorJob {id: $id})
     SET j.document = $document, j.status = $status, j.tries = toInteger($tries), j.alone = $alone, j.lease = $lease,
         j.lease_until = CASE WHEN $lease IS NOT NULL THEN coalesce(timestamp() + toInteger($leaseMs), j.lease_until) END,
         j.cancel_by = timestamp() + toInteger($cancelMs)
     ${hasEnded(status) ? "SET j.ended_at = timestamp() REMOVE j:BehaviorOpenJob" : ""}`,
    {
      id: job.id,
      document: JSON.stringify(job),
      status,
      tries: move.tries ?? stored.tries,
      alone: move.alone ?? stored.alone,
      lease: isHeld ? (move.lease?.id ?? stored.lease) : null,
      leaseMs: move.lease?.ms ?? null,
      cancelMs: isHeld ? (move.cancelMs ?? null) : null,
    },
  );
  return job;
}
