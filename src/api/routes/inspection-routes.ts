import * as z from "zod";
import { findingSchema } from "../../checks/finding.ts";
import { FINDING_ORDERS } from "../../queries/findings.ts";
import { serveFindings } from "../../queries/serve-system.ts";
import { streamPlaceSchema } from "../../queries/streamed-page.ts";
import { replayRequestSchema, replaySchema } from "../../system/running/replay.ts";
import { pageQuery, totalledPageSchema, totalQuery } from "../paging.ts";
import { jsonBody, readJsonBody } from "../read-json-body.ts";
import { defineRoute, partQuery } from "../route.ts";
import { sendBody } from "../send-body.ts";

const findings = defineRoute({
  method: "get",
  path: "/findings",
  summary: "List the findings of a part and of all below it.",
  role: "read",
  query: z.object({
    ...partQuery,
    order: z.enum(FINDING_ORDERS).default("part").describe("`severity` lists errors first, then warnings, then notes."),
    ...totalQuery,
    ...pageQuery(streamPlaceSchema),
  }),
  responses: { 200: { description: "A page of findings.", schema: totalledPageSchema("findings", findingSchema) } },
  errors: ["ambiguous-path", "query-too-large"],
  async handle({ query: { project_id: project, view_id: viewId, ...rest }, queries, request, response, clientGone }) {
    await sendBody(request, response, await serveFindings(queries, { project, viewId, ...rest }, clientGone));
  },
});

const replay = defineRoute({
  method: "post",
  path: "/replay",
  summary: "Run events on a part's machine. Nothing is stored.",
  role: "read",
  query: z.object(partQuery),
  body: jsonBody(replayRequestSchema),
  responses: { 200: { description: "What each step did.", schema: replaySchema } },
  errors: ["ambiguous-path", "query-too-large"],
  async handle(call) {
    const { project_id: project, view_id: viewId, revision } = call.query;
    const request = await readJsonBody(call, replayRequestSchema, "{from?, steps: [{event?, guards?, data?, set?}]}");
    const body = await call.queries.ask("replay", { project, viewId, revision, request }, call.clientGone());
    await sendBody(call.request, call.response, body);
  },
});

export const INSPECTION_ROUTES = [findings, replay];
