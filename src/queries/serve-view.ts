import { isLaidOut, PICTURE_TYPES } from "../render/picture-formats.ts";
import { type Body, toBody } from "./body-cache.ts";
import { lookUp } from "./lookups.ts";
import { unlessLarge } from "./part-trees.ts";
import type { ViewRequest } from "./plan-view.ts";
import type { Queries } from "./questions.ts";
import { serveWriting } from "./serve-writing.ts";
import { revisionKey } from "./snapshots.ts";
import { storedViewText, type ViewPlan } from "./stored-view.ts";

/** Takes a view from the cache, or has it made. A small one is made on the thread that serves HTTP. */
export async function serveView(queries: Queries, request: ViewRequest, clientGone: () => AbortSignal): Promise<Body> {
  const { bodies, pictureLimits, mostArrows } = queries;
  const { project, viewId, kind, format, depth, hideEffectOnly, revision } = request;
  const { shown, compared, foreign, partId, actionId, isSmall } = await lookUp(queries, "view", request, clientGone);
  // The spread stands last, since V8 is slow to add keys to a copy.
  const plan: ViewPlan = { pictureLimits, mostArrows, shown, compared, foreign, ...request };
  if (foreign.length > 0) return makeView(queries, plan, false, clientGone());
  // Mermaid can be read back, so it is written from the model, which a view does not hold whole.
  if (kind === "state" && format === "mermaid" && !compared && actionId === undefined)
    return serveWriting(queries, { project, viewId, revision, depth, format }, clientGone);

  const revisions = [shown, compared].map((each) => each && revisionKey(each));
  const key = JSON.stringify([revisions, kind, format, depth, hideEffectOnly, partId, actionId]);
  const known = bodies.get(key);
  if (known) return known;
  // This takes too little time to be worth sharing or stopping.
  const json = isSmall && format === "json" && (await makeHere(queries, plan));
  if (json) return bodies.keep(key, json);
  return bodies.share(key, clientGone, (signal) => makeView(queries, plan, isSmall && format !== "json", signal));
}

function makeHere(queries: Queries, plan: ViewPlan): Promise<Body | undefined> {
  return unlessLarge(storedViewText(queries, plan).then(toBody));
}

async function makeView(queries: Queries, plan: ViewPlan, mayStayHere: boolean, signal: AbortSignal): Promise<Body> {
  const { format, project } = plan;
  const body = (mayStayHere && (await makeHere(queries, plan))) || (await queries.ask("view", plan, signal));
  if (format === "json") return body;
  const picture = isLaidOut(format)
    ? toBody(await queries.layOut(body.bytes.toString(), format, { project, signal }))
    : body;
  return { ...picture, contentType: `${PICTURE_TYPES[format]}; charset=utf-8` };
}
