import { z } from "zod";
import { revisionChanges } from "../../queries/revision-changes.ts";
import { changeSchema } from "../../records/change.ts";
import { readRevisions } from "../../store/models.ts";
import { countedPage, page, pageQuery, pageSchema } from "../paging.ts";
import { defineRoute, pathParameter, project_id, wholeNumber } from "../route.ts";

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
    catalog,
    request,
    response,
  }) {
    const model = await catalog.snapshots.model(project, pathParameter(request, "name"));
    const earlier = (await readRevisions(catalog.database.run, model.key)).filter(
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
    ...pageQuery(z.int().min(0)),
  }),
  responses: { 200: { description: "A page of changes.", schema: pageSchema("changes", changeSchema) } },
  async handle({ query, catalog, request, response }) {
    const wanted = { project: query.project_id, name: pathParameter(request, "name"), from: query.from, to: query.to };
    response.json(await countedPage("changes", query, (most) => revisionChanges(catalog, wanted, most)));
  },
});

export const REVISION_ROUTES = [revisions, changes];
