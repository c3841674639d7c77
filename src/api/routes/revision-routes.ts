import * as z from "zod";
import { page } from "../../queries/pages.ts";
import { streamPlaceSchema } from "../../queries/streamed-page.ts";
import { changeSchema } from "../../records/change.ts";
import { readRevisions } from "../../store/models.ts";
import { pageQuery, pageSchema, totalledPageSchema, totalQuery } from "../paging.ts";
import { defineRoute, flag, pathParameter, project_id, wholeNumber } from "../route.ts";
import { sendBody } from "../send-body.ts";

const revisionSchema = z.object({
  revision: z.int(),
  root_id: z.string(),
  records: z.int(),
  job_id: z.string(),
  created_at: z.iso.datetime(),
});

const revisions = defineRoute({
  method: "get",
  path: "/models/{name}/revisions",
  summary: "List the revisions that are kept, newest first.",
  role: "read",
  query: z.object({ project_id, ...pageQuery(z.int()) }),
  responses: { 200: { description: "A page of revisions.", schema: pageSchema("revisions", revisionSchema) } },
  async handle({
    query: { project_id: project, cursor = Number.POSITIVE_INFINITY, limit },
    queries,
    request,
    response,
  }) {
    const model = await queries.snapshots.model(project, pathParameter(request, "name"));
    const earlier = (await readRevisions(queries.database.run, model.key)).filter(
      ({ revision }) => revision < model.revision,
    );
    const entries = [model, ...earlier]
      .filter(({ revision }) => revision < cursor)
      .map((entry) => [revisionSchema.parse(entry), entry.revision] as const);
    response.json(page("revisions", entries, limit));
  },
});

const changes = defineRoute({
  method: "get",
  path: "/models/{name}/changes",
  summary: "List the records that differ between two revisions.",
  role: "read",
  query: z.object({
    project_id,
    from: wholeNumber(0).optional().describe("By default the revision before `to`. 0 stands for no model at all."),
    to: wholeNumber(1).optional().describe("By default the current revision."),
    combine: flag("List an edge that was deleted, and one that was created in its place, as one update."),
    ...totalQuery,
    ...pageQuery(streamPlaceSchema),
  }),
  responses: { 200: { description: "A page of changes.", schema: totalledPageSchema("changes", changeSchema) } },
  errors: ["query-too-large"],
  async handle({ query: { project_id: project, ...rest }, queries, request, response, clientGone }) {
    const question = { project, name: pathParameter(request, "name"), ...rest };
    await sendBody(request, response, await queries.ask("changes", question, clientGone()));
  },
});

export const REVISION_ROUTES = [revisions, changes];
