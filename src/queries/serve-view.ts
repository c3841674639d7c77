import { isLaidOut, PICTURE_TYPES } from "../render/picture-formats.ts";
import { lookUp } from "./ask-thread.ts";
import { type Body, toBody } from "./body-cache.ts";
import { unlessLarge } from "./part-trees.ts";
import type { ViewRequest } from "./plan-view.ts";
import type { Queries } from "./questions.ts";
import { serveWriting } from "./serve-writing.ts";
import { smallViewText } from "./small-view.ts";
import { revisionKey } from "./snapshots.ts";
import type { ViewPlan } from "./stored-view.ts";

/** Takes a view from the cache, or has it made. A small one is made on the thread that serves HTTP. */
export async function serveView(queries: Queries, request: ViewRequest, clientGone: () => AbortSignal): Promise<Body> {
  const { bodies, pictureLimits, mostArrows } = queries;
  const { project, viewId, kind, format, depth, hideEffectOnly, framing, revision } = request;
  const { shown, compared, foreign, partId, actionId } = await lookUp(queries, "view", request);
  // The spread stands last, since V8 is slow to add keys to a copy.
  const plan: ViewPlan = { pictureLimits, mostArrows, shown, compared, foreign, ...request };
  if (foreign.length > 0) return finishView(queries, plan, clientGone());
  // Mermaid can be read back, so it is written from the model, which a view does not hold whole.
  if (kind === "state" && format === "mermaid" && !compared && actionId === undefined)
    return serveWriting(queries, { project, viewId, revision, depth, format }, clientGone);

  const revisions = [shown, compared].map((each) => each && revisionKey(each));
  const key = JSON.stringify([revisions, kind, format, depth, hideEffectOnly, framing, partId, actionId]);
  const known = bodies.get(key);
  if (known) return known;
  const text = await unlessLarge(smallViewText(queries, plan));
  // This takes too little time to be worth sharing or stopping.
  if (text !== undefined && format === "json") return bodies.keep(key, toBody(text));
  return bodies.share(key, clientGone, (signal) => finishView(queries, plan, signal, text));
}

/** Has worker threads make the view's text, unless that is given, and lay it out if its format needs that. */
async function finishView(queries: Queries, plan: ViewPlan, signal: AbortSignal, text?: string): Promise<Body> {
  const { format, project } = plan;
  const body = text === undefined ? await queries.ask("view", plan, signal) : toBody(text);
  if (format === "json") return body;
  const picture = isLaidOut(format)
    ? toBody(await queries.layOut(body.bytes.toString(), format, { project, signal }))
    : body;
  return { ...picture, contentType: `${PICTURE_TYPES[format]}; charset=utf-8` };
}
