import * as z from "zod";
import type { OutputFormat } from "../../formats/format.ts";
import { OUTPUT_TYPES } from "../../formats/format.ts";
import { serveView } from "../../queries/serve-view.ts";
import { serveWriting } from "../../queries/serve-writing.ts";
import { layoutSchema } from "../../records/layout.ts";
import { flowViewSchema, stateViewSchema, systemViewSchema } from "../../records/views.ts";
import { framingOf } from "../../render/diagram/framing.ts";
import { PICTURE_FORMATS, PICTURE_TYPES } from "../../render/picture-formats.ts";
import { defineRoute, partQuery, type Route, wholeNumber } from "../route.ts";
import { sendBody } from "../send-body.ts";

const common = {
  ...partQuery,
  compare: wholeNumber(1).optional().describe("Show this revision's elements too, and mark what has changed since."),
  fold: z
    .string()
    .optional()
    .describe(
      "In a picture: names or ids, with commas, of what is drawn as one box. `auto` folds as much as is needed.",
    ),
  unfold: z.string().optional().describe("Names or ids, with commas, of what `auto` must leave in sight."),
  near: z.string().optional().describe("In a picture: only the element of this name or id, and what lies near it."),
  reach: wholeNumber(0).optional().describe("How many arrows away is still near. By default 1."),
};

const FORMAT = "The view as data or drawn, or the model in another tool's format.";

function answers(view: z.ZodObject, ...written: OutputFormat[]): Pick<Route, "responses" | "errors"> {
  const schema = view.extend({ layout: layoutSchema.optional().describe("With `format=layout`.") });
  const description = "The view. With a matching `If-None-Match` the answer is 304.";
  const types = [...Object.values(PICTURE_TYPES), ...written.map((format) => OUTPUT_TYPES[format])];
  return {
    responses: { 200: { description, schema, otherTypes: types.filter((type) => type !== "application/json") } },
    errors: ["ambiguous-path", "picture-too-large", "query-too-large"],
  };
}

const stateView = defineRoute({
  method: "get",
  path: "/state-view",
  summary: "A part's state machine.",
  role: "read",
  query: z.object({
    ...common,
    format: z
      .enum(["json", ...PICTURE_FORMATS, "scxml", "xstate", "xstate-js", "sysml"])
      .default("json")
      .describe(FORMAT),
    depth: wholeNumber(0)
      .optional()
      .describe("Add the machines of this many levels of parts below. By default none, and for SysML all."),
  }),
  ...answers(stateViewSchema, "scxml"),
  async handle({
    query: { project_id: project, view_id: viewId, format, depth, fold, unfold, near, reach, ...rest },
    queries,
    request,
    response,
    clientGone,
  }) {
    const framing = framingOf({ fold, unfold, near, reach }, format);
    const query = { project, viewId, depth: depth ?? (format === "sysml" ? undefined : 0), ...rest };
    const body =
      format === "scxml" || format === "xstate" || format === "xstate-js" || format === "sysml"
        ? serveWriting(queries, { format, ...query }, clientGone)
        : serveView(queries, { kind: "state", format, framing, ...query }, clientGone);
    await sendBody(request, response, await body);
  },
});

const actionView = defineRoute({
  method: "get",
  path: "/action-view",
  summary: "The actions of a part and of all below it, or an action's decomposition.",
  role: "read",
  query: z.object({
    ...common,
    depth: wholeNumber(0)
      .optional()
      .describe("Only this many levels below. 0 is the part alone, or the action's children."),
    format: z
      .enum(["json", ...PICTURE_FORMATS, "sysml"])
      .default("json")
      .describe(FORMAT),
    hide: z.literal("effect_only").optional().describe("Leave out effect-only actions on which no item flow ends."),
  }),
  ...answers(flowViewSchema),
  async handle({
    query: { project_id: project, view_id: viewId, format, hide, fold, unfold, near, reach, ...rest },
    queries,
    request,
    response,
    clientGone,
  }) {
    const framing = framingOf({ fold, unfold, near, reach }, format);
    const query = { project, viewId, ...rest };
    const body =
      format === "sysml"
        ? serveWriting(queries, { format, ...query }, clientGone)
        : serveView(queries, { kind: "action", format, framing, hideEffectOnly: Boolean(hide), ...query }, clientGone);
    await sendBody(request, response, await body);
  },
});

const systemView = defineRoute({
  method: "get",
  path: "/system-view",
  summary: "A part's children, their ports, and the items that flow between them.",
  role: "read",
  query: z.object({
    ...common,
    depth: wholeNumber(0).default(1).describe("Levels of parts below. 0 is the part alone, with its neighbours."),
    format: z
      .enum(["json", ...PICTURE_FORMATS, "sysml"])
      .default("json")
      .describe(FORMAT),
  }),
  ...answers(systemViewSchema),
  async handle({
    query: { project_id: project, view_id: viewId, format, fold, unfold, near, reach, ...rest },
    queries,
    request,
    response,
    clientGone,
  }) {
    const framing = framingOf({ fold, unfold, near, reach }, format);
    const query = { project, viewId, ...rest };
    const body =
      format === "sysml"
        ? serveWriting(queries, { format, ...query }, clientGone)
        : serveView(queries, { kind: "system", format, framing, ...query }, clientGone);
    await sendBody(request, response, await body);
  },
});

export const VIEW_ROUTES = [stateView, actionView, systemView];
