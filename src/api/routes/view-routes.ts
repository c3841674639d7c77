import { z } from "zod";
import { serveActionView, serveStateView } from "../../catalog/serve-views.ts";
import { flowViewSchema, stateViewSchema } from "../../records/views.ts";
import { defineRoute, project_id, wholeNumber } from "../route.ts";
import { sendBody } from "../send-body.ts";

const view_id = z.string().describe("A stable id, or a dotted path such as `Plant.left`.");

const stateView = defineRoute({
  method: "get",
  path: "/state-view",
  summary: "A part's state machine.",
  role: "read",
  query: z.object({
    project_id,
    view_id,
    depth: wholeNumber(0).default(0).describe("Add the machines of this many levels of parts below."),
  }),
  responses: {
    200: { description: "The view. With a matching `If-None-Match` the answer is 304.", schema: stateViewSchema },
  },
  refusals: ["ambiguous-path"],
  async handle({ query: { project_id: project, view_id: viewId, depth }, catalog, request, response }) {
    await sendBody(request, response, await serveStateView(catalog, { project, viewId, depth }));
  },
});

const actionView = defineRoute({
  method: "get",
  path: "/action-view",
  summary: "The actions of a part and of all below it, or an action's decomposition.",
  role: "read",
  query: z.object({
    project_id,
    view_id,
    depth: wholeNumber(0)
      .optional()
      .describe("Only this many levels below. 0 is the part alone, or the action's children."),
    hide: z.literal("effect_only").optional().describe("Leave out effect-only actions on which no item flow ends."),
  }),
  responses: {
    200: { description: "The view. With a matching `If-None-Match` the answer is 304.", schema: flowViewSchema },
  },
  refusals: ["ambiguous-path"],
  async handle({ query: { project_id: project, view_id: viewId, depth, hide }, catalog, request, response }) {
    const body = await serveActionView(catalog, { project, viewId, depth, hideEffectOnly: hide !== undefined });
    await sendBody(request, response, body);
  },
});

export const VIEW_ROUTES = [stateView, actionView];
