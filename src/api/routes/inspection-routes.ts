import express from "express";
import { z } from "zod";
import { findingSchema } from "../../checks/finding.ts";
import { formatPath, type Path } from "../../model/diagnostic.ts";
import { RequestError } from "../../model/request-error.ts";
import { replayRequestSchema, replaySchema } from "../../statechart/replay.ts";
import { jsonSchema } from "../openapi.ts";
import { pageQuery, pageSchema } from "../paging.ts";
import { defineRoute, partQuery } from "../route.ts";
import { sendBody } from "../send-body.ts";

const findings = defineRoute({
  method: "get",
  path: "/findings",
  summary: "List the findings of a part and of all below it.",
  role: "read",
  query: z.object({ ...partQuery, ...pageQuery(z.int().min(0)) }),
  responses: { 200: { description: "A page of findings.", schema: pageSchema("findings", findingSchema) } },
  errors: ["ambiguous-path", "query-too-large"],
  async handle({ query: { project_id: project, view_id: viewId, ...rest }, queries, request, response, clientGone }) {
    await sendBody(request, response, await queries.ask("findings", { project, viewId, ...rest }, clientGone()));
  },
});

const readJson = express.json({ type: () => true, limit: "1mb" });

const replay = defineRoute({
  method: "post",
  path: "/replay",
  summary: "Run events on a part's machine. Nothing is stored.",
  role: "read",
  query: z.object(partQuery),
  body: { required: true, content: { "application/json": { schema: jsonSchema(replayRequestSchema) } } },
  responses: { 200: { description: "What each step did.", schema: replaySchema } },
  errors: ["ambiguous-path", "query-too-large"],
  async handle({ query: { project_id: project, view_id: viewId, revision }, queries, request, response, clientGone }) {
    const failure = await new Promise<Error | undefined>((resolve) => readJson(request, response, resolve));
    if (failure) throw new RequestError("bad-request", `The body must be JSON of at most 1 MiB: ${failure.message}.`);
    const parsed = replayRequestSchema.safeParse(request.body);
    if (!parsed.success) {
      const errors = parsed.error.issues
        .slice(0, 100)
        .map(({ message, path }) => ({ code: "invalid-value", message, path: formatPath(path as Path) }));
      throw new RequestError(
        "bad-request",
        `The body is not {from?, steps: [{event?, guards?}]}. At ${errors[0]?.path || "the top"}: ${errors[0]?.message}.`,
        { errors },
      );
    }
    const question = { project, viewId, revision, request: parsed.data };
    await sendBody(request, response, await queries.ask("replay", question, clientGone()));
  },
});

export const INSPECTION_ROUTES = [findings, replay];
