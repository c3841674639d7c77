import * as z from "zod";
import { serveDiff, serveTable } from "../../queries/serve-review.ts";
import { modelDiffSchema } from "../../review/diff/model-diff.ts";
import { DIFF_FORMATS, DIFF_TYPES, TABLE_FORMATS, TABLE_KINDS, TABLE_TYPES } from "../../review/formats.ts";
import { tableSchema } from "../../review/tables/table.ts";
import { defineRoute, partQuery, pathParameter, project_id, wholeNumber } from "../route.ts";
import { sendBody } from "../send-body.ts";

const table = defineRoute({
  method: "get",
  path: "/table",
  summary: "A table of a part and of all below it.",
  role: "read",
  query: z.object({
    ...partQuery,
    kind: z.enum(TABLE_KINDS).describe("What the table lists."),
    format: z.enum(TABLE_FORMATS).default("json").describe("The table as data, or as a file."),
    depth: wholeNumber(0).optional().describe("Levels of parts below it. By default all."),
    q: z.string().optional().describe("Only rows that hold this text, in any letter case."),
  }),
  responses: {
    200: { description: "The table.", schema: tableSchema, otherTypes: [TABLE_TYPES.csv, TABLE_TYPES.markdown] },
  },
  errors: ["ambiguous-path", "query-too-large"],
  async handle({ query: { project_id: project, view_id: viewId, ...rest }, queries, request, response, clientGone }) {
    await sendBody(request, response, await serveTable(queries, { project, viewId, ...rest }, clientGone));
  },
});

const diff = defineRoute({
  method: "get",
  path: "/models/{name}/diff",
  summary: "All that differs between two revisions, and what that does to findings, verdicts and states.",
  role: "read",
  query: z.object({
    project_id,
    from: wholeNumber(0).optional().describe("By default the revision before `to`. 0 stands for no model at all."),
    to: wholeNumber(1).optional().describe("By default the current revision."),
    format: z.enum(DIFF_FORMATS).default("json").describe("As data, as text, or as a comment for a pull request."),
  }),
  responses: {
    200: {
      description: "The difference.",
      schema: modelDiffSchema,
      otherTypes: [DIFF_TYPES.text, DIFF_TYPES.markdown],
    },
  },
  errors: ["query-too-large"],
  async handle({ query: { project_id: project, ...rest }, queries, request, response, clientGone }) {
    const query = { project, name: pathParameter(request, "name"), ...rest };
    await sendBody(request, response, await serveDiff(queries, query, clientGone));
  },
});

export const REVIEW_ROUTES = [table, diff];
