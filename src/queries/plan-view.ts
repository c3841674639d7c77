import { arrowCount } from "../records/behavior-records.ts";
import { type ForeignNode, findElement, partsWithForeignStates } from "../store/read-foreign-states.ts";
import type { Found } from "../views/find-part.ts";
import { findStored, notFound, type PartQuery } from "./find-stored-part.ts";
import type { QueryContext } from "./questions.ts";
import type { Snapshot } from "./snapshots.ts";
import type { ViewSources } from "./stored-view.ts";
import { partsInView, type ViewOptions } from "./view.ts";

export interface ViewRequest extends ViewOptions, PartQuery {
  /** The revision against which changes are marked. */
  compare?: number;
}

export interface PlannedView extends ViewSources {
  /** What `viewId` names in our own models. */
  partId?: string;
  actionId?: string;
  /** It takes a few milliseconds to make. */
  isSmall: boolean;
}

const MOST_RECORDS_SMALL = 500;

/** Settles which revisions a view shows, and which of other writers' elements. */
export async function planView(context: QueryContext, request: ViewRequest): Promise<PlannedView> {
  const { snapshots, database } = context;
  const { project, viewId, kind, revision, compare } = request;
  const found =
    (await findStored(context, request)) ??
    (compare === undefined ? undefined : await findStored(context, { ...request, revision: compare }));
  if (!found) {
    const element =
      revision === undefined && compare === undefined && (await findElement(database.run, project, viewId));
    if (element) return { foreign: [element], isSmall: false };
    throw await notFound(context, request, kind !== "action" || compare !== undefined ? "part" : "part or action");
  }

  const { part, actionId } = found;
  if (compare !== undefined) {
    // The part may be in only one of the two revisions.
    const model = await snapshots.model(project, found.model.name);
    const compared = await snapshots.kept(model, compare);
    const shown = await snapshots.kept(model, revision ?? model.revision);
    return { shown, compared, foreign: [], partId: part.id, actionId, isSmall: false };
  }
  // Another writer's states have no revision that would tell when they change, so they are looked for every time.
  const foreign = kind === "state" && revision === undefined ? await foreignHosts(context, found, request) : [];
  const isSmall = foreign.length === 0 && hasFewRecords(found, request);
  return { shown: found.model.stored, foreign, partId: part.id, actionId, isSmall };
}

function foreignHosts(
  { database }: QueryContext,
  found: Found<Snapshot>,
  request: ViewRequest,
): Promise<ForeignNode[]> | [] {
  const stateless = partsInView(found, request).flatMap((part) => (part.has_states ? [] : part.id));
  return stateless.length > 0 ? partsWithForeignStates(database.run, request.project, stateless) : [];
}

function hasFewRecords(found: Found<Snapshot>, options: ViewOptions): boolean {
  // A system view reads no records, but it may look at every part, port and flow of the model.
  const isSystem = options.kind === "system";
  let size = 0;
  for (const part of isSystem ? found.model.tree.outline.parts : partsInView(found, options)) {
    size += 1 + (isSystem ? (part.ports?.length ?? 0) : part.size);
    for (const flow of part.flows ?? []) size += arrowCount(flow);
    if (size > MOST_RECORDS_SMALL) return false;
  }
  return true;
}
