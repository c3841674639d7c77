import { setImmediate as nextTurn } from "node:timers/promises";
import { quote } from "../model/diagnostic.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { RequestError } from "../model/request-error.ts";
import type { ProjectId } from "../store/project-id.ts";
import { closedScope } from "../system/closed-scope.ts";
import { type Found, nearestPath } from "../views/find-part.ts";
import type { QueryContext, Snapshot } from "./snapshots.ts";

export interface PartQuery {
  project: ProjectId;
  viewId: string;
  /** By default, the current one. */
  revision?: number;
}

/** The error for a `viewId` that names nothing, with a hint from the current revisions. */
export async function notFound(
  { snapshots }: QueryContext,
  { project, viewId, revision }: PartQuery,
  what = "part",
): Promise<RequestError> {
  const models = revision === undefined ? await snapshots.models(project) : [];
  const nearest: string[] = [];
  for (const model of models) {
    await nextTurn();
    nearest.push(nearestPath((await snapshots.open(model)).tree, viewId) ?? "");
  }
  const hint = suggestFrom(() => nearest)(viewId);
  const when = revision === undefined ? "" : ` in a kept revision ${revision}`;
  return new RequestError(
    "not-found",
    `The project ${quote(project)} has no ${what} ${quote(viewId)}${when}.${hint} GET /systems-model/parts?project_id=${project} lists its parts.`,
  );
}

/** What `viewId` names in our own models. */
export async function findStored(
  { snapshots }: QueryContext,
  { project, viewId, revision }: PartQuery,
): Promise<Found<Snapshot> | undefined> {
  const models = await snapshots.models(project);
  const current = await snapshots.find(models, viewId);
  if (revision === undefined) return current;
  // A part that has been removed since could have been in any model.
  const candidates = await Promise.all(
    (current ? [current.model.stored] : models).map((model) => snapshots.at(model, revision)),
  );
  return snapshots.find(
    candidates.filter((model) => model !== undefined),
    viewId,
  );
}

/** The same, where only a part will do. */
export async function findStoredPart(context: QueryContext, query: PartQuery): Promise<Found<Snapshot>> {
  const found = await findStored(context, query);
  if (!found || found.actionId !== undefined) throw await notFound(context, query);
  return found;
}

/** The same, with the types that running the part needs, or writing it down to `depth`. */
export async function loadStoredPart(
  context: QueryContext,
  query: PartQuery,
  depth?: number,
): Promise<Found<Snapshot>> {
  const found = await findStoredPart(context, query);
  await found.model.load(found.part, depth);
  return found;
}

/** The same, with the types of all parts with which it exchanges items. */
export async function loadStoredScope(context: QueryContext, query: PartQuery): Promise<Found<Snapshot>> {
  const found = await findStoredPart(context, query);
  await found.model.load(closedScope(found.model.tree, found.part));
  return found;
}
