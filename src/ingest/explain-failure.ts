import type { Logger } from "pino";
import type { LeasedJob } from "../jobs/lease-job.ts";
import { MOST_TRIES, type ReleaseCause } from "../jobs/release-job.ts";
import type { Database } from "../store/database.ts";
import { DiskFull } from "../store/disk.ts";
import { isOutOfMemory, isPassing, isStatementRejected, rootCause, setupFault } from "../store/neo4j-errors.ts";
import { IdConflict } from "../writer/id-claims.ts";
import { RevisionConflict } from "./check-revision.ts";
import { Stopped } from "./job-transaction.ts";

function failure(code: string, message: string): ReleaseCause {
  return { cause: "failure", error: { code, message, path: "" } };
}

/** What becomes of a job whose transaction threw. */
export async function explainFailure(
  thrown: unknown,
  leased: LeasedJob,
  database: Database,
  log: Logger,
): Promise<ReleaseCause> {
  if (thrown instanceof Stopped) return { cause: "stop" };
  if (thrown instanceof IdConflict) return failure("id-conflict", thrown.message);
  if (thrown instanceof RevisionConflict) return failure("revision-conflict", thrown.message);
  if (thrown instanceof DiskFull) return failure("disk-full", thrown.message);
  log.warn({ job_id: leased.job.id, err: thrown }, "job did not commit");

  // The pool that a write has filled may next refuse one of the job's own reads, which reports an outage.
  const origin = rootCause(thrown);
  if (isOutOfMemory(origin)) {
    // All transactions share one pool, so this job may only be the one that came after a large one. That holds for a
    // job that ran alone too, since other instances go on.
    if (leased.tries < MOST_TRIES && (await hasCompany(database, leased, log))) {
      return { cause: "interruption", reason: "Neo4j ran out of memory beside other jobs.", alone: true };
    }
    const setting = /\b(db|dbms)\.memory\.transaction(\.total)?\.max\b/.exec(origin.message)?.[0];
    return failure(
      "out-of-memory",
      `The model is too large for Neo4j's memory, and the write was rolled back. Raise server.memory.heap.max_size (NEO4J_HEAP for the private Neo4j)${setting ? `, and ${setting} if it is set` : ""}.`,
    );
  }
  const fault = setupFault(origin);
  if (isStatementRejected(origin)) {
    return failure("write-refused", `Neo4j refused the write: ${origin.message}${fault ? ` ${fault}` : ""}`);
  }
  if (fault) return { cause: "interruption", reason: fault, isInstanceAtFault: true };
  if (isPassing(thrown)) return { cause: "interruption", reason: "Neo4j ended the transaction or went away." };
  return { cause: "interruption", reason: "The worker met an unexpected error, which is in its log." };
}

async function hasCompany(database: Database, { job, alone }: LeasedJob, log: Logger): Promise<boolean> {
  // A job that is queued again may have run beside this one, unless this one ran alone.
  const query = `MATCH (j:BehaviorOpenJob) WHERE j.id <> $id AND (j.lease IS NOT NULL OR (j.tries > 0 AND NOT $alone))
                 RETURN j.id LIMIT 1`;
  return database.run(query, { id: job.id, alone }).then(
    (rows) => rows.length > 0,
    (err) => {
      log.warn({ job_id: job.id, err }, "could not tell whether other jobs ran");
      return true;
    },
  );
}
