import * as z from "zod";
import { hasOpenJob } from "../../jobs/read-jobs.ts";
import { RequestError } from "../../model/request-error.ts";
import { lookUp } from "../../queries/ask-thread.ts";
import { page } from "../../queries/pages.ts";
import { partSchema } from "../../queries/parts.ts";
import { modelKey } from "../../store/keys.ts";
import { readRemoval } from "../../store/models.ts";
import { readProjects } from "../../store/projects.ts";
import { pageQuery, pageSchema } from "../paging.ts";
import { defineRoute, flag, pathParameter, project_id, wholeNumber } from "../route.ts";
import { answerWithJob, JOB_RESPONSES, queueIsFull } from "./answer-with-job.ts";

/** Short, since a job that another instance ends is not heard of here, and a browser has few connections. */
const LONGEST_HOLD_MS = 1000;

const modelSchema = z.object({
  name: z.string(),
  root_id: z.string(),
  revision: z.int(),
  updated_at: z.iso.datetime(),
});

const projects = defineRoute({
  method: "get",
  path: "/projects",
  summary: "List the projects that hold a model and that the caller may read.",
  role: "read",
  query: z.object(pageQuery(z.string())),
  responses: {
    200: { description: "A page of projects.", schema: pageSchema("projects", z.object({ id: z.string() })) },
  },
  async handle({ query: { cursor = "", limit }, queries, mayRead, response }) {
    const ids = (await readProjects(queries.database.run)).filter((id) => id > cursor && mayRead(id));
    const entries = ids.map((id) => [{ id }, id] as const);
    response.json(page("projects", entries, limit));
  },
});

const models = defineRoute({
  method: "get",
  path: "/models",
  summary: "List the project's models, by name.",
  role: "read",
  query: z.object({
    project_id,
    wait_after: z.iso
      .datetime()
      .optional()
      .describe("If no model was updated after this time, wait up to a second for that to happen."),
    ...pageQuery(z.string()),
  }),
  responses: { 200: { description: "A page of models.", schema: pageSchema("models", modelSchema) } },
  async handle({ query: { project_id: project, cursor = "", limit, wait_after }, queries, jobs, response }) {
    // Listening starts before the first look, so that a job which ends in between is not missed.
    const changed = wait_after && jobs.untilChanged(project, LONGEST_HOLD_MS);
    let found = await queries.snapshots.models(project);
    if (wait_after && found.every(({ created_at }) => Date.parse(created_at) <= Date.parse(wait_after))) {
      await changed;
      found = await queries.snapshots.models(project);
    }
    const entries = found
      .filter(({ name }) => name > cursor)
      .map(
        ({ name, root_id, revision, created_at }) =>
          [{ name, root_id, revision, updated_at: created_at }, name] as const,
      );
    response.json(page("models", entries, limit));
  },
});

const remove = defineRoute({
  method: "delete",
  path: "/models/{name}",
  summary: "Remove a model and its revisions, in order with its other jobs.",
  role: "write",
  query: z.strictObject({
    project_id,
    wait: flag("Answer when the model is gone, or when that takes too long.", true),
    dry_run: flag("Report the changes and write nothing."),
  }),
  responses: JOB_RESPONSES,
  errors: ["queue-full", "disk-full"],
  async handle(call) {
    const { queries, ingest, query } = call;
    const project = query.project_id;
    const name = pathParameter(call.request, "name");
    // Open jobs first: an upload that ends between the two checks is then seen by the second.
    const isUnderWay =
      (await hasOpenJob(queries.database, project, name)) ||
      (await readRemoval(queries.database.run, modelKey(project, name)));
    if (!isUnderWay) await queries.snapshots.model(project, name);
    const enqueued = await ingest.deleteModel(project, name, query.dry_run);
    if (enqueued.outcome === "disk-full") throw new RequestError("disk-full", enqueued.message);
    if (enqueued.outcome !== "queued") throw queueIsFull();
    await answerWithJob(call, enqueued.job);
  },
});

const parts = defineRoute({
  method: "get",
  path: "/parts",
  summary: "List the project's parts, by model, parents first.",
  role: "read",
  query: z.object({
    project_id,
    model: z.string().optional().describe("Only this model's parts."),
    revision: wholeNumber(1).optional().describe("The parts of this revision, from each model that keeps it."),
    parent_id: z.string().optional().describe("Only this part's children."),
    q: z.string().optional().describe("Only parts whose path or label holds this text, in any letter case."),
    ...pageQuery(z.tuple([z.string(), z.int()])),
  }),
  responses: { 200: { description: "A page of parts.", schema: pageSchema("parts", partSchema) } },
  errors: ["query-too-large"],
  async handle({ query: { project_id: project, cursor, limit, ...filter }, queries, response }) {
    const entries = await lookUp(queries, "parts", { ...filter, project, after: cursor, limit: limit + 1 });
    response.json(page("parts", entries, limit));
  },
});

export const MODEL_ROUTES = [projects, models, remove, parts];
