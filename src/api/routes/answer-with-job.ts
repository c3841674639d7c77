import { hasEnded, type Job, jobSchema } from "../../jobs/job.ts";
import { RequestError } from "../../model/request-error.ts";
import type { ProjectId } from "../../store/project-id.ts";
import { type Call, PREFIX, type Route } from "../route.ts";

export const JOB_RESPONSES: Route["responses"] = {
  200: { description: "The job has ended. Its `status` says how.", schema: jobSchema },
  202: { description: "The job is accepted and will end. Follow `Location`.", schema: jobSchema },
};

export function queueIsFull(): RequestError {
  return new RequestError(
    "queue-full",
    "The project has as many queued jobs as MAX_QUEUED_JOBS allows. Try again shortly.",
  );
}

/** Waits for the job's end, but no longer than the setting allows, nor once the caller has gone. */
export async function waitFor(
  { jobs, query, response, waitMs }: Call<{ project_id: ProjectId }>,
  job: Job,
): Promise<Job> {
  if (response.destroyed) return job;
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), waitMs);
  response.once("close", () => patience.abort());
  return jobs.wait(query.project_id, job, patience.signal).finally(() => clearTimeout(timer));
}

/** 200 if the job has ended, after waiting if the caller asked for that, and else 202. */
export async function answerWithJob(
  call: Call<{ project_id: ProjectId; wait?: boolean }>,
  accepted: Job,
): Promise<void> {
  const { project_id, wait } = call.query;
  const job = wait ? await waitFor(call, accepted) : accepted;
  call.response
    .status(hasEnded(job.status) ? 200 : 202)
    .location(`${PREFIX}/ingest-jobs/${job.id}?project_id=${project_id}`)
    .json(job);
}
