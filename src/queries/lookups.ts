import type { ModelRevision } from "../store/models.ts";
import { closedScope } from "../system/closed-scope.ts";
import { findStoredPart, type PartQuery } from "./find-stored-part.ts";
import { listParts } from "./parts.ts";
import { planView } from "./plan-view.ts";
import type { QueryContext } from "./snapshots.ts";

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
