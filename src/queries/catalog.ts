import { quote } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import type { Painter } from "../render/painter.ts";
import type { Database } from "../store/database.ts";
import type { ProjectId } from "../store/project-id.ts";
import { type Found, suggestPath } from "../views/find-part.ts";
import type { BodyCache } from "./body-cache.ts";
import type { ReadRecords } from "./part-records.ts";
import type { Snapshot, Snapshots } from "./snapshots.ts";

/** What reading needs. None of it is state that matters: an instance that starts afresh gives the same answers. */
export interface Catalog {
  database: Database;
  snapshots: Snapshots;
  readRecords: ReadRecords;
  cached: BodyCache;
  painter: Painter;
}

export interface PartQuery {
  project: ProjectId;
  viewId: string;
  /** By default, the current one. */
  revision?: number;
}

/** The refusal of a `viewId` that names nothing, with a hint from the current revisions. */
export async function unknown(
  { snapshots }: Catalog,
  { project, viewId, revision }: PartQuery,
  what = "part",
): Promise<RequestError> {
  const models = revision === undefined ? await snapshots.models(project) : [];
  const trees = await Promise.all(models.map(async (model) => (await snapshots.open(model)).tree));
  const hint = suggestPath(trees, viewId);
  const when = revision === undefined ? "" : ` in a kept revision ${revision}`;
  return new RequestError(
    "not-found",
    `The project ${quote(project)} has no ${what} ${quote(viewId)}${when}.${hint} GET /systems-model/parts?project_id=${project} lists its parts.`,
  );
}

/** What `viewId` names in our own models. */
export async function find(
  { snapshots }: Catalog,
  { project, viewId, revision }: PartQuery,
): Promise<Found<Snapshot> | undefined> {
  const models = await snapshots.models(project);
  const current = await snapshots.find(models, viewId);
  if (revision === undefined) return current;
  // A part that has been removed since could have been in any model.
  const candidates = await Promise.all(
    (current ? [current.model] : models).map((model) => snapshots.at(model, revision)),
  );
  return snapshots.find(
    candidates.filter((model) => model !== undefined),
    viewId,
  );
}

/** The same, where only a part will do. */
export async function findOwnPart(catalog: Catalog, query: PartQuery): Promise<Found<Snapshot>> {
  const found = await find(catalog, query);
  if (!found || found.actionId !== undefined) throw await unknown(catalog, query);
  return found;
}
