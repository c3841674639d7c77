import type { Logger } from "pino";
import type { ListedDiagnostic } from "../model/diagnostic.ts";
import type { Database } from "../store/database.ts";
import type { Job } from "./job.ts";
import { type JobMove, lockJob, moveJob, type StoredJob } from "./move-job.ts";

/** Why a lease ended without a commit. */
export type ReleaseCause =
  /** The job can never succeed. */
  | { cause: "failure"; error: ListedDiagnostic }
  /** The try was cut short, perhaps by the job itself. */
  | { cause: "interruption"; reason: string; alone?: boolean; isInstanceAtFault?: boolean }
  /** The lease or a cancel's deadline has passed. Nothing happens if the lease has been renewed since. */
  | { cause: "overdue" }
  /** The worker was told to stop. This try does not count. */
  | { cause: "stop" };

export const MOST_TRIES = 5;
/** After this many interrupted tries a job runs alone, so that one which kills its worker takes no others with it. */
const TRIES_IN_COMPANY = 2;
const UNFINISHED =
  "Earlier stages of this delete stand: the model is gone from the API. Delete it again to clear the graph.";

/** Ends a lease: the job fails, is cancelled, or goes back to the queue. Nothing happens if the lease is gone. */
export function releaseJob(
  database: Database,
  leased: { id: string; lease: string },
  release: ReleaseCause,
  log: Logger,
): Promise<Job | undefined> {
  return database.transact(async (run) => {
    const stored = await lockJob(run, leased.id);
    if (stored?.lease !== leased.lease || (release.cause === "overdue" && !stored.overdue)) return undefined;
    return (await moveJob(run, stored, moveAfter(release, stored), log))?.job;
  });
}

function moveAfter(release: ReleaseCause, { job, tries, alone, isBound }: StoredJob): JobMove {
  if (job.status === "cancelling") {
    return {
      on: "release",
      reason: release.cause === "overdue" ? "Forced: the worker did not stop in time." : undefined,
    };
  }
  const fail = (error: ListedDiagnostic): JobMove => ({
    on: "fail",
    result: { error: isBound ? { ...error, message: `${error.message} ${UNFINISHED}` } : error },
  });
  if (release.cause === "failure") return fail(release.error);
  if (release.cause === "stop") return { on: "release", reason: "Handed back by its worker.", moreTries: -1 };

  const reason = release.cause === "overdue" ? "The worker's lease ran out." : release.reason;
  if (tries >= MOST_TRIES) {
    const message = `The job was interrupted ${tries} times, and may itself be the cause, by exhausting the heap of the service or of Neo4j. The last time: ${reason}`;
    return fail({ code: "too-many-tries", message, path: "" });
  }
  return { on: "release", reason, alone: alone || tries >= TRIES_IN_COMPANY || ("alone" in release && release.alone) };
}
