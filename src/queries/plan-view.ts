import { type ForeignNode, findElement, partsWithForeignStates } from "../store/read-foreign-states.ts";
import type { Found } from "../views/find-part.ts";
import { findStored, notFound, type PartQuery } from "./find-stored-part.ts";
import type { QueryContext, Snapshot } from "./snapshots.ts";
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
}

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
    if (element) return { foreign: [element] };
    throw await notFound(context, request, kind !== "action" || compare !== undefined ? "part" : "part or action");
  }

  const { part, actionId } = found;
  if (compare !== undefined) {
    // The part may be in only one of the two revisions.
    const model = await snapshots.model(project, found.model.name);
    const compared = await snapshots.kept(model, compare);
    const shown = await snapshots.kept(model, revision ?? model.revision);
    return { shown, compared, foreign: [], partId: part.id, actionId };
  }
  // Another writer's states have no revision that would tell when they change, so they are looked for every time.
  const foreign = kind === "state" && revision === undefined ? await foreignHosts(context, found, request) : [];
  return { shown: found.model.stored, foreign, partId: part.id, actionId };
}

function foreignHosts(
  { database }: QueryContext,
  found: Found<Snapshot>,
  request: ViewRequest,
): Promise<ForeignNode[]> | [] {
  const stateless = partsInView(found, request).flatMap((part) => (part.has_states ? [] : part.id));
  return stateless.length > 0 ? partsWithForeignStates(database.run, request.project, stateless) : [];
}
