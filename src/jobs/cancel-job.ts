import type { Logger } from "pino";
import type { Database } from "../store/database.ts";
import type { ProjectId } from "../store/project-id.ts";
import type { Job } from "./job.ts";
import { lockJob, moveJob } from "./move-job.ts";

/** Cancels a queued job, or asks a running one to stop within `deadlineMs`. One that has ended or is bound refuses. */
export function cancelJob(
  database: Database,
  { project, id, deadlineMs }: { project: ProjectId; id: string; deadlineMs: number },
  log: Logger,
): Promise<{ job: Job; isRefused: boolean } | undefined> {
  let hasMoved = false;
  return database.transact(async (run) => {
    const stored = await lockJob(run, id);
    if (stored?.job.project_id !== project) return undefined;
    const { status } = stored.job;
    if (status === "cancelling" || (status === "cancelled" && hasMoved)) return { job: stored.job, isRefused: false };
    if (stored.isBound) return { job: stored.job, isRefused: true };
    const moved = await moveJob(run, stored, { on: "cancel", cancelMs: deadlineMs }, log);
    hasMoved = true;
    return { job: (moved ?? stored).job, isRefused: !moved };
  });
}
