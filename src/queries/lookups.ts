import type { ModelRevision } from "../store/models.ts";
import { closedScope } from "../system/closed-scope.ts";
import { findStoredPart, type PartQuery } from "./find-stored-part.ts";
import { unlessLarge } from "./part-trees.ts";
import { listParts } from "./parts.ts";
import { planView } from "./plan-view.ts";
import type { Queries, QueryContext } from "./questions.ts";

/** A part of one revision. */
export interface StoredPart {
  stored: ModelRevision;
  partId: string;
}

/** The steps of a request whose cost grows with a model's parts. Each takes and gives plain data. */
export const LOOKUPS = {
  view: planView,
  parts: listParts,

  async part(context: QueryContext, query: PartQuery): Promise<StoredPart> {
    const { model, part } = await findStoredPart(context, query);
    return { stored: model.stored, partId: part.id };
  },

  /** `scopeId` is the part that holds this one and all with which it exchanges items. */
  async scope(context: QueryContext, query: PartQuery): Promise<StoredPart & { scopeId: string }> {
    const { model, part } = await findStoredPart(context, query);
    return { stored: model.stored, partId: part.id, scopeId: closedScope(model.tree, part).id };
  },
};

export type LookupName = keyof typeof LOOKUPS;
type Lookup<Name extends LookupName> = (typeof LOOKUPS)[Name];

/**
 * Looks up on this thread, or has a worker thread do it where a model has too many parts. That goes on if the client
 * leaves, since ending the thread would lose the outlines that it has parsed.
 */
export async function lookUp<Name extends LookupName>(
  queries: Queries,
  name: Name,
  query: Parameters<Lookup<Name>>[1],
): Promise<Awaited<ReturnType<Lookup<Name>>>> {
  const found = await unlessLarge<unknown>(LOOKUPS[name](queries, query as never));
  const question = { project: query.project, name, query };
  return found ?? JSON.parse((await queries.ask("lookup", question)).bytes.toString());
}
