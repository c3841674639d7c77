import { lock, type RunQuery } from "../store/database.ts";
import type { LeasedJob } from "./lease-job.ts";

/**
 * Notes that a running job is about to commit a part of its work, and says whether it still may. Its tries are counted
 * afresh, since it gets further. With `isBinding` it can no longer be cancelled.
 */
export async function noteStage(run: RunQuery, { job, lease }: LeasedJob, isBinding: boolean): Promise<boolean> {
  const noted = await run(
    `MATCH (j:BehaviorJob {id: $id}) ${lock("j")}
     WITH j WHERE j.lease = $lease AND j.status = "running" SET j.tries = 1, j.is_bound = $isBinding RETURN j.id`,
    { id: job.id, lease, isBinding },
  );
  return noted.length > 0;
}
