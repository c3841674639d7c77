import type { Logger } from "pino";
import { lock, type RunQuery } from "../store/database.ts";
import { hasEnded, type Job, type JobEvent, nextStatus } from "./job.ts";

/** A job with what only workers need to know of it. */
export interface StoredJob {
  job: Job;
  /** The job as the text that is stored. Each move adds to its history, so no text comes twice. */
  document: string;
  /** The hash of the outline to apply. Null for a delete. */
  outline: string | null;
  /** Names one try of the job. Only its holder may commit. */
  lease: string | null;
  /** The lease has run out, or the time for a cooperative cancel has. */
  overdue: boolean;
  tries: number;
  /** The job is suspected of taking others down with it. */
  alone: boolean;
  isLong: boolean;
  /** A stage of the job has committed, so it can no longer be cancelled. */
  isBound: boolean;
}

/** Cypher that is true where the job `j` is overdue. Times are the database's, so instances' clocks do not matter. */
export const IS_OVERDUE = "coalesce(j.lease_until < timestamp() OR j.cancel_by < timestamp(), false)";

type JobRow = Omit<StoredJob, "job">;

const COLUMNS = `j.document AS document, j.outline AS outline, j.lease AS lease, j.tries AS tries, j.alone AS alone,
                 ${IS_OVERDUE} AS overdue, coalesce(j.is_bound, false) AS isBound,
                 coalesce(j.is_long, false) AS isLong`;

/** The job as it is, and will stay until the transaction ends. */
export async function lockJob(run: RunQuery, id: string): Promise<StoredJob | undefined> {
  const [row] = await run<JobRow>(`MATCH (j:BehaviorJob {id: $id}) ${lock("j")} RETURN ${COLUMNS}`, { id });
  return row && { ...row, job: JSON.parse(row.document) };
}

export interface JobMove {
  on: JobEvent;
  reason?: string;
  result?: Partial<Pick<Job, "revision" | "changes" | "change_list" | "identical" | "warnings" | "error">>;
  /** Added to the job's tries. */
  moreTries?: 1 | -1;
  alone?: boolean;
  lease?: { id: string; ms: number };
  /** How long the worker has to stop by itself. */
  cancelMs?: number;
}

/** The one place where a job's status changes. Nothing for a move that the job's machine does not have. */
export function afterMove(before: Job, { on, reason, result }: JobMove): Job | undefined {
  const status = nextStatus(before.status, on);
  if (!status) return undefined;
  const entry = { status, at: new Date().toISOString(), reason };
  return { ...before, ...result, status, history: [...before.history, entry] };
}

/** Stores a move. Nothing happens if the job has moved since `document` was read. An illegal one is logged and refused. */
export async function moveJob(
  run: RunQuery,
  { document }: Pick<StoredJob, "document">,
  move: JobMove,
  log: Logger,
): Promise<StoredJob | undefined> {
  const before: Job = JSON.parse(document);
  const job = afterMove(before, move);
  if (!job) {
    log.warn({ job_id: before.id, status: before.status, move: move.on }, "illegal job move refused");
    return undefined;
  }
  const { status } = job;
  const lease =
    status === "running" || status === "cancelling"
      ? `j.lease = coalesce($lease, j.lease), j.cancel_by = timestamp() + toInteger($cancelMs),
         j.lease_until = coalesce(timestamp() + toInteger($leaseMs), j.lease_until)`
      : "j.lease = null, j.cancel_by = null, j.lease_until = null";
  const [row] = await run<JobRow>(
    `MATCH (j:BehaviorJob {id: $id}) ${lock("j")}
     WITH j WHERE j.document = $before
     SET j.document = $after, j.status = $status, j.tries = toInteger(j.tries + $moreTries),
         j.alone = coalesce($alone, j.alone), ${lease}
     ${hasEnded(status) ? "SET j.ended_at = timestamp() REMOVE j:BehaviorOpenJob" : ""}
     RETURN ${COLUMNS}`,
    {
      id: job.id,
      before: document,
      after: JSON.stringify(job),
      status,
      moreTries: move.moreTries ?? 0,
      alone: move.alone ?? null,
      lease: move.lease?.id ?? null,
      leaseMs: move.lease?.ms ?? null,
      cancelMs: move.cancelMs ?? null,
    },
  );
  return row && { ...row, job };
}
