import type { Logger } from "pino";
import type { Database } from "../store/database.ts";
import type { Job } from "./job.ts";
import { IS_OVERDUE } from "./move-job.ts";
import { releaseJob } from "./release-job.ts";

/** A job that is this old may be waiting behind a transaction whose lease is gone. */
export const SUSPICIOUS_AGE_MS = 5000;

/** Takes back each job whose worker has gone silent or has ignored a cancel. Returns the jobs that it moved. */
export async function recoverJobs(database: Database, log: Logger): Promise<Job[]> {
  const overdue = await database.run<{ id: string; lease: string }>(
    `MATCH (j:BehaviorOpenJob) WHERE j.lease IS NOT NULL AND ${IS_OVERDUE} RETURN j.id AS id, j.lease AS lease`,
  );
  if (overdue.length === 0) return [];
  await endLostTransactions(database);
  // One job that cannot be moved must not hold up the others. The next round tries it again.
  const moved = overdue.map((lease) =>
    releaseJob(database, lease, { cause: "overdue" }, log).catch(
      (err) => void log.warn({ job_id: lease.id, err }, "could not take a job back"),
    ),
  );
  return (await Promise.all(moved)).filter((job) => job !== undefined);
}

/** Covers the worker that began its transaction after its job was taken back, and then froze. */
export async function unblockJobs(database: Database): Promise<void> {
  const old = `MATCH (j:BehaviorOpenJob) WHERE j.queued_at < timestamp() - ${SUSPICIOUS_AGE_MS} RETURN j.id LIMIT 1`;
  if ((await database.run(old)).length > 0) await endLostTransactions(database);
}

/**
 * A frozen worker cannot commit, but its transaction would keep the model's lock from the next one. This is
 * too costly for every tick: to list transactions Neo4j visits each of their locks, and a large write holds a million.
 */
async function endLostTransactions(database: Database): Promise<void> {
  // Transactions first, then leases: a lease is committed before its transaction begins, so none is missed.
  const transactions = await database.run<{ id: string; lease: string }>(
    `SHOW TRANSACTIONS YIELD transactionId, metaData, status
     WHERE metaData.behavior_database = $database AND NOT status STARTS WITH "Terminated"
     RETURN transactionId AS id, metaData.behavior_lease AS lease`,
    { database: database.name },
  );
  const leases = await database.run<{ lease: string }>(
    `MATCH (j:BehaviorOpenJob) WHERE j.lease IS NOT NULL AND NOT ${IS_OVERDUE} RETURN j.lease AS lease`,
  );
  const valid = new Set(leases.map((leased) => leased.lease));
  const ids = transactions.filter(({ lease }) => !valid.has(lease)).map(({ id }) => id);
  if (ids.length > 0) await database.run("TERMINATE TRANSACTIONS $ids", { ids });
}

const JOBS_A_QUERY = 1000;

/** Deletes the jobs that ended more than `retentionMs` ago. */
export async function pruneJobs(database: Database, retentionMs: number): Promise<void> {
  const query = `MATCH (j:BehaviorJob) WHERE j.ended_at < timestamp() - $retentionMs
                 WITH j LIMIT ${JOBS_A_QUERY} DELETE j RETURN count(*) AS pruned`;
  for (let pruned = JOBS_A_QUERY; pruned === JOBS_A_QUERY; ) {
    pruned = (await database.run<{ pruned: number }>(query, { retentionMs }))[0]?.pruned ?? 0;
  }
}
