import type { LeasedJob } from "../jobs/lease-job.ts";
import type { Database, RunQuery } from "../store/database.ts";

/** The worker was told to stop, or found that the job is no longer its own. */
export class Stopped extends Error {}

/** Runs `work` in a transaction that is rolled back unless it calls `commit`, and is never repeated. */
export type InTransaction = <Result>(
  work: (run: RunQuery, commit: () => Promise<void>) => Promise<Result>,
) => Promise<Result>;

/** The transactions of one try of a job. Each stops at its next statement once `shouldStop` says so. */
export function jobTransactions(database: Database, leased: LeasedJob, shouldStop: () => boolean): InTransaction {
  // The janitor finds a transaction by its lease, to end it if the lease is lost.
  const metadata = { behavior_lease: leased.lease, behavior_database: database.name };
  return async (work) => {
    const transaction = database.begin({ metadata });
    const run: RunQuery = (text, parameters) =>
      shouldStop() ? Promise.reject(new Stopped()) : transaction.run(text, parameters);
    try {
      return await work(run, () => transaction.commit());
    } finally {
      await transaction.close();
    }
  };
}
