import * as z from "zod";
import { RequestError } from "../../model/request-error.ts";
import { judgedRuleSchema } from "../../queries/rules.ts";
import { serveReach, serveRules, serveRunView, serveScenarios } from "../../queries/serve-system.ts";
import { type RunViewKind, sequenceViewSchema, timelineViewSchema } from "../../records/views.ts";
import { PICTURE_TYPES, RUN_VIEW_FORMATS } from "../../render/picture-formats.ts";
import { RUN_SHAPE, runSchema } from "../../system/running/run.ts";
import { simulationRequestSchema, simulationSchema } from "../../system/running/simulate.ts";
import { scenarioVerdictSchema } from "../../system/scenarios/list-scenarios.ts";
import { reachAnswerSchema, reachRequestSchema } from "../../system/search/reach.ts";
import { pageQuery, pageSchema } from "../paging.ts";
import { jsonBody, readJsonBody } from "../read-json-body.ts";
import { defineRoute, partQuery, type Route } from "../route.ts";
import { sendBody } from "../send-body.ts";

const simulate = defineRoute({
  method: "post",
  path: "/simulate",
  summary: "Run a part and all below it together. Nothing is stored.",
  role: "read",
  query: z.object(partQuery),
  body: jsonBody(simulationRequestSchema),
  responses: { 200: { description: "What each step did.", schema: simulationSchema } },
  errors: ["ambiguous-path", "query-too-large"],
  async handle(call) {
    const { project_id: project, view_id: viewId, revision } = call.query;
    const question = { project, viewId, revision, run: await readJsonBody(call, simulationRequestSchema, RUN_SHAPE) };
    await sendBody(call.request, call.response, await call.queries.ask("simulate", question, call.clientGone()));
  },
});

const reach = defineRoute({
  method: "post",
  path: "/reach",
  summary: "Find a shortest run to a condition, or prove that there is none. Nothing is stored.",
  role: "read",
  query: z.object(partQuery),
  body: jsonBody(reachRequestSchema),
  responses: { 200: { description: "The answer. Past a limit it is `unknown`.", schema: reachAnswerSchema } },
  errors: ["ambiguous-path", "query-too-large"],
  async handle(call) {
    const { project_id: project, view_id: viewId, revision } = call.query;
    const asked = await readJsonBody(call, reachRequestSchema, "{condition, whole?, after?, max_configurations?}");
    const body = await serveReach(call.queries, { project, viewId, revision }, asked, call.clientGone);
    await sendBody(call.request, call.response, body);
  },
});

const rules = defineRoute({
  method: "get",
  path: "/rules",
  summary: "List the rules of a part and of all below it, with their verdicts.",
  role: "read",
  query: z.object({ ...partQuery, ...pageQuery(z.int().min(0)) }),
  responses: { 200: { description: "A page of rules.", schema: pageSchema("rules", judgedRuleSchema) } },
  errors: ["ambiguous-path", "query-too-large"],
  async handle({ query: { project_id: project, view_id: viewId, ...rest }, queries, request, response, clientGone }) {
    await sendBody(request, response, await serveRules(queries, { project, viewId, ...rest }, clientGone));
  },
});

const scenarios = defineRoute({
  method: "get",
  path: "/scenarios",
  summary: "List the scenarios of a part and of all below it, with their verdicts.",
  role: "read",
  query: z.object({ ...partQuery, ...pageQuery(z.int().min(0)) }),
  responses: { 200: { description: "A page of scenarios.", schema: pageSchema("scenarios", scenarioVerdictSchema) } },
  errors: ["ambiguous-path", "query-too-large"],
  async handle({ query: { project_id: project, view_id: viewId, ...rest }, queries, request, response, clientGone }) {
    await sendBody(request, response, await serveScenarios(queries, { project, viewId, ...rest }, clientGone));
  },
});

/** The two routes of a picture of a run. */
function runViewRoutes(kind: RunViewKind, picture: string, schema: z.ZodType): Route[] {
  const formats = RUN_VIEW_FORMATS[kind];
  const query = { ...partQuery, format: z.enum(formats).default("json").describe("The view as data, or drawn.") };
  const otherTypes = formats.flatMap((format) => (format === "json" ? [] : PICTURE_TYPES[format]));
  const answers: Pick<Route, "path" | "role" | "responses" | "errors"> = {
    path: `/${kind}-view`,
    role: "read",
    responses: { 200: { description: "The view.", schema, otherTypes } },
    errors: ["ambiguous-path", "picture-too-large", "query-too-large"],
  };
  const named = defineRoute({
    ...answers,
    method: "get",
    summary: `The ${picture} of a scenario, or of the run that breaks a rule.`,
    query: z.object({
      ...query,
      scenario: z.string().optional().describe("The name of a scenario of the part."),
      rule: z.string().optional().describe("In place of that, a rule's name, or its path from the part."),
    }),
    async handle({ query: { project_id, view_id, scenario, rule, ...rest }, queries, request, response, clientGone }) {
      if ((scenario === undefined) === (rule === undefined))
        throw new RequestError("bad-request", "Say what to draw with one of `scenario` and `rule`.");
      const asked = { project: project_id, viewId: view_id, kind, subject: scenario ?? { rule: rule ?? "" }, ...rest };
      await sendBody(request, response, await serveRunView(queries, asked, clientGone));
    },
  });
  const posted = defineRoute({
    ...answers,
    method: "post",
    summary: `The ${picture} of any run. Nothing is stored.`,
    query: z.object(query),
    body: jsonBody(runSchema),
    async handle(call) {
      const { project_id: project, view_id: viewId, ...rest } = call.query;
      const asked = { project, viewId, kind, subject: await readJsonBody(call, runSchema, RUN_SHAPE), ...rest };
      await sendBody(call.request, call.response, await serveRunView(call.queries, asked, call.clientGone));
    },
  });
  return [named, posted];
}

export const SYSTEM_ROUTES = [
  simulate,
  reach,
  rules,
  scenarios,
  ...runViewRoutes("sequence", "sequence diagram", sequenceViewSchema),
  ...runViewRoutes("timeline", "timeline", timelineViewSchema),
];
