import * as z from "zod";
import { INPUT_FORMAT_NAMES } from "../../formats/format.ts";
import { hasEnded, JOB_STATUSES, jobSchema } from "../../jobs/job.ts";
import { listJobs, readJob } from "../../jobs/read-jobs.ts";
import { count } from "../../model/count.ts";
import { countListed, type ListedDiagnostic, quote } from "../../model/diagnostic.ts";
import { limitMessage } from "../../model/limits.ts";
import { RequestError } from "../../model/request-error.ts";
import { page } from "../../queries/pages.ts";
import { pageQuery, pageSchema } from "../paging.ts";
import { readUpload } from "../read-upload.ts";
import { defineRoute, flag, pathParameter, project_id, wholeNumber } from "../route.ts";
import { answerWithJob, JOB_RESPONSES, queueIsFull, waitFor } from "./answer-with-job.ts";

const FILE = { type: "string", contentMediaType: "application/octet-stream" };
const FILES = { oneOf: [FILE, { type: "array", items: FILE }] };

function invalidModel({
  errors,
  warnings,
}: {
  errors: ListedDiagnostic[];
  warnings: ListedDiagnostic[];
}): RequestError {
  return new RequestError(
    "invalid-model",
    `The model has ${count(countListed(errors), "error")}. The first: ${errors[0]?.message}`,
    {
      errors,
      warnings,
    },
  );
}

function noSuchJob(id: string): RequestError {
  return new RequestError("not-found", `The project has no job ${quote(id)}. Ended jobs are pruned after a time.`);
}

const upload = defineRoute({
  method: "post",
  path: "/ingest-jobs",
  summary: "Upload a model, which replaces the project's model of that name.",
  role: "write",
  // Strict, because a misspelled `dry_run` would write.
  query: z.strictObject({
    project_id,
    name: z.string().optional().describe("The model's name. By default, that of its root."),
    root: z.string().optional().describe("For SysML, the name of the part or the definition to read."),
    skip_bad_blocks: flag(
      "Take a model without the Markdown diagrams or SysML files that have errors. Their parts are then removed.",
    ),
    input_format: z
      .enum(INPUT_FORMAT_NAMES)
      .optional()
      .describe("The upload's format. By default, its content decides."),
    wait: flag("Answer when the job has ended, or when that takes too long."),
    dry_run: flag("Report the changes and write nothing."),
    force: flag("Compare every part with what the graph really holds, and repair drift."),
    if_revision: wholeNumber(0)
      .optional()
      .describe("The job fails unless the model is at this revision when it runs. 0 stands for no model at all."),
  }),
  headers: {
    "Idempotency-Key": "Any text that is new for each upload. The same upload with the same key gets the same job.",
  },
  body: {
    required: true,
    description: "The model in any format. It may be gzipped. A SysML model may be several `.sysml` files.",
    content: {
      "application/octet-stream": { schema: FILE },
      "multipart/form-data": { schema: { type: "object", required: ["file"], properties: { file: FILES } } },
    },
  },
  responses: JOB_RESPONSES,
  errors: ["too-large", "unsupported-encoding", "invalid-model", "queue-full", "too-many-uploads", "disk-full"],
  async handle(call) {
    const { query, ingest, limits } = call;
    const {
      project_id: project,
      name,
      root,
      input_format: inputFormat,
      skip_bad_blocks: skipBadBlocks,
      dry_run,
      force,
      if_revision,
    } = query;
    if (name !== undefined && name.length > limits.nameLength) {
      throw new RequestError("bad-request", limitMessage(limits, "nameLength", "The name has too many characters"));
    }
    const hold = call.uploadBudget(project);
    const idempotencyKey = call.request.get("Idempotency-Key");
    const options = { project, name, root, inputFormat, skipBadBlocks, dry_run, force, if_revision, idempotencyKey };
    // Not in a variable, so that the bytes can be freed while the job is waited for.
    const acceptance = await readUpload(call, hold)
      .then((file) => ingest.upload({ ...file, ...options }, call.clientGone()))
      .finally(hold.release);
    if (acceptance.outcome === "dropped") return;
    if (acceptance.outcome === "invalid") throw invalidModel(acceptance);
    if (acceptance.outcome === "queue-full") throw queueIsFull();
    if (acceptance.outcome === "disk-full") throw new RequestError("disk-full", acceptance.message);
    if (acceptance.outcome === "out-of-memory") {
      const message =
        "The upload does not fit the service's heap. Send JSON, which needs least, or raise --max-old-space-size.";
      throw new RequestError("too-large", message);
    }
    await answerWithJob(call, acceptance.job);
  },
});

const list = defineRoute({
  method: "get",
  path: "/ingest-jobs",
  summary: "List the project's jobs, newest first.",
  role: "read",
  query: z.object({
    project_id,
    model: z.string().optional().describe("Only this model's jobs."),
    status: z.enum(JOB_STATUSES).optional().describe("Only jobs with this status."),
    ...pageQuery(z.int()),
  }),
  responses: { 200: { description: "A page of jobs.", schema: pageSchema("jobs", jobSchema) } },
  async handle({ query: { project_id: project, model, status, cursor, limit }, queries, response }) {
    const found = await listJobs(queries.database, project, { model, status, before: cursor, limit: limit + 1 });
    if (found.length === 0) await queries.snapshots.models(project);
    const entries = found.map(({ job, sequence }) => [job, sequence] as const);
    response.json(page("jobs", entries, limit));
  },
});

const read = defineRoute({
  method: "get",
  path: "/ingest-jobs/{id}",
  summary: "Read a job.",
  role: "read",
  query: z.object({ project_id, wait: flag("Answer when the job has ended, or when that takes too long.") }),
  responses: { 200: { description: "The job.", schema: jobSchema } },
  async handle(call) {
    const {
      query: { project_id: project, wait },
      queries,
      request,
      response,
    } = call;
    const id = pathParameter(request, "id");
    const job = await readJob(queries.database, project, id);
    if (!job) throw noSuchJob(id);
    response.json(wait ? await waitFor(call, job) : job);
  },
});

const cancel = defineRoute({
  method: "post",
  path: "/ingest-jobs/{id}/cancel",
  summary: "Cancel a job. The graph stays as it was.",
  role: "write",
  query: z.strictObject({ project_id, wait: flag("Answer when the job has stopped.") }),
  responses: JOB_RESPONSES,
  errors: ["job-ended"],
  async handle(call) {
    const id = pathParameter(call.request, "id");
    const result = await call.jobs.cancel(call.query.project_id, id);
    if (!result) throw noSuchJob(id);
    const { status } = result.job;
    if (result.isRefused) {
      const why = hasEnded(status)
        ? `The job has already ended as ${status}.`
        : "It is too late to cancel: the model is gone, and the job is removing the rest of it from the graph.";
      throw new RequestError("job-ended", why);
    }
    await answerWithJob(call, result.job);
  },
});

export const JOB_ROUTES = [upload, list, read, cancel];
