import { arrowCount } from "../records/behavior-records.ts";
import { isLaidOut, PICTURE_TYPES } from "../render/picture-formats.ts";
import { type ForeignNode, findElement, partsWithForeignStates } from "../store/read-foreign-states.ts";
import type { Found } from "../views/find-part.ts";
import { type Body, toBody } from "./body-cache.ts";
import { findStored, notFound, type PartQuery } from "./find-stored-part.ts";
import type { Queries } from "./questions.ts";
import { serveWriting } from "./serve-writing.ts";
import type { Snapshot } from "./snapshots.ts";
import { revisionKey } from "./snapshots.ts";
import { storedViewText, type ViewPlan } from "./stored-view.ts";
import { partsInView, type ViewOptions } from "./view.ts";

export interface ViewRequest extends ViewOptions, PartQuery {
  /** The revision against which changes are marked. */
  compare?: number;
}

/** A view of up to this many records takes a few milliseconds, and is made on the thread that serves HTTP. */
const MOST_RECORDS_INLINE = 500;

/** Settles which revisions a view shows, and takes it from the cache or has it made. */
export async function serveView(queries: Queries, request: ViewRequest, clientGone: () => AbortSignal): Promise<Body> {
  const { snapshots, database, pictureLimits, mostArrows } = queries;
  const { project, viewId, kind, format, depth, hideEffectOnly, revision, compare } = request;
  // The spread stands last, since V8 is slow to add keys to a copy.
  const plan: ViewPlan = { pictureLimits, mostArrows, foreign: [], ...request };
  const found =
    (await findStored(queries, request)) ??
    (compare === undefined ? undefined : await findStored(queries, { ...request, revision: compare }));
  if (!found) {
    const element =
      revision === undefined && compare === undefined && (await findElement(database.run, project, viewId));
    if (!element)
      throw await notFound(queries, request, kind !== "action" || compare !== undefined ? "part" : "part or action");
    return makeView(queries, { ...plan, foreign: [element] }, false, clientGone());
  }

  if (compare !== undefined) {
    // The part may be in only one of the two revisions.
    const model = await snapshots.model(project, found.model.name);
    plan.compared = await snapshots.kept(model, compare);
    plan.shown = await snapshots.kept(model, revision ?? model.revision);
  } else {
    plan.shown = found.model.stored;
    // Another writer's states have no revision that would tell when they change, so they are looked for every time.
    if (kind === "state" && revision === undefined) plan.foreign = await foreignHosts(queries, found, request);
    if (plan.foreign.length > 0) return makeView(queries, plan, false, clientGone());
    // Mermaid can be read back, so it is written from the model, which a view does not hold whole.
    if (kind === "state" && format === "mermaid" && found.actionId === undefined)
      return serveWriting(queries, { project, viewId, revision, depth, format }, clientGone);
  }

  const revisions = [plan.shown, plan.compared].map((each) => each && revisionKey(each));
  const key = JSON.stringify([revisions, kind, format, depth, hideEffectOnly, found.part.id, found.actionId]);
  const known = queries.bodies.get(key);
  if (known) return known;
  const isInline = !plan.compared && isSmall(found, request);
  // This takes too little time to be worth sharing or stopping.
  if (isInline && format === "json") return queries.bodies.keep(key, toBody(await storedViewText(queries, plan)));
  return queries.bodies.share(key, clientGone, (signal) => makeView(queries, plan, isInline, signal));
}

function foreignHosts(
  { database }: Queries,
  found: Found<Snapshot>,
  request: ViewRequest,
): Promise<ForeignNode[]> | [] {
  const stateless = partsInView(found, request).flatMap((part) => (part.has_states ? [] : part.id));
  return stateless.length > 0 ? partsWithForeignStates(database.run, request.project, stateless) : [];
}

function isSmall(found: Found<Snapshot>, options: ViewOptions): boolean {
  // A system view reads no records, but it may look at every part, port and flow of the model.
  const isSystem = options.kind === "system";
  let size = 0;
  for (const part of isSystem ? found.model.tree.outline.parts : partsInView(found, options)) {
    size += 1 + (isSystem ? (part.ports?.length ?? 0) : part.size);
    for (const flow of part.flows ?? []) size += arrowCount(flow);
    if (size > MOST_RECORDS_INLINE) return false;
  }
  return true;
}

async function makeView(queries: Queries, plan: ViewPlan, isInline: boolean, signal: AbortSignal): Promise<Body> {
  const { format } = plan;
  const body = isInline ? toBody(await storedViewText(queries, plan)) : await queries.ask("view", plan, signal);
  if (format === "json") return body;
  const picture = isLaidOut(format) ? toBody(await queries.layOut(body.bytes.toString(), format, signal)) : body;
  return { ...picture, contentType: `${PICTURE_TYPES[format]}; charset=utf-8` };
}
