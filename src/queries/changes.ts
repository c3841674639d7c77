import type { Change } from "../records/change.ts";
import { typeLoader } from "../store/archive.ts";
import type { ModelRevision } from "../store/models.ts";
import type { ProjectId } from "../store/project-id.ts";
import { combineChanges } from "../views/combine-changes.ts";
import { changesByPart } from "../views/list-changes.ts";
import type { QueryContext } from "./snapshots.ts";

export interface ChangesQuery {
  project: ProjectId;
  name: string;
  /** By default the revision before `to`. 0 stands for no model at all. */
  from?: number;
  /** By default the current revision. */
  to?: number;
  /** An edge that has only been given a new id counts as updated. */
  combine?: boolean;
}

/** The two revisions that a query means. Refuses one that is not kept. */
export async function revisionsCompared(
  { snapshots }: QueryContext,
  query: ChangesQuery,
): Promise<{ before?: ModelRevision; after: ModelRevision }> {
  const model = await snapshots.model(query.project, query.name);
  const after = await snapshots.kept(model, query.to ?? model.revision);
  const from = query.from ?? after.previous;
  return { before: from === 0 ? undefined : await snapshots.kept(model, from), after };
}

/** The changes between two revisions of a model, a part at a time, from the one with the number `first`. */
export async function* revisionChanges(
  context: QueryContext,
  query: ChangesQuery,
  first: number,
): AsyncGenerator<Change[]> {
  const { snapshots, database } = context;
  const { before, after } = await revisionsCompared(context, query);
  const was = before && (await snapshots.open(before)).tree.outline;
  const is = (await snapshots.open(after)).tree.outline;
  for await (const changes of changesByPart(was, is, typeLoader(database.run, after.key, is, was), first))
    yield query.combine ? combineChanges(changes) : changes;
}
