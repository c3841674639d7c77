import { quote } from "../model/diagnostic.ts";
import { hintAt, nearestOf } from "../model/nearest-name.ts";
import { RequestError } from "../model/request-error.ts";
import type { PartOutline } from "../records/outline.ts";
import type { PartTree } from "./part-tree.ts";

/** What a `view_id` names: a part, or perhaps one of its actions. */
export interface Found<Model> {
  model: Model;
  part: PartOutline;
  /** The id has the form of one of the part's records. Only its records can tell whether it is an action's. */
  actionId?: string;
}

/** Looks `viewId` up in these models as a part's id, then as a path, then as the id of a record. */
export function findPart<Model extends { name: string; tree: PartTree }>(
  models: readonly Model[],
  viewId: string,
): Found<Model> | undefined {
  for (const model of models) {
    const part = model.tree.get(viewId);
    if (part) return { model, part };
  }
  const fitting = models.flatMap((model) => model.tree.atPath(viewId).map((part) => ({ model, part })));
  if (fitting.length > 1) {
    const candidates = fitting.map(({ model, part }) => ({ id: part.id, model: model.name }));
    const ids = candidates.map(({ id }) => id).join(", ");
    throw new RequestError("ambiguous-path", `The path ${quote(viewId)} fits more than one part. Use an id: ${ids}.`, {
      candidates,
    });
  }
  if (fitting[0]) return fitting[0];
  for (const model of models) {
    const part = model.tree.ownerOf(viewId);
    if (part) return { model, part, actionId: viewId };
  }
  return undefined;
}

/** The path that `viewId` was meant to be, if one is near. */
export function nearestPath(tree: PartTree, viewId: string): string | undefined {
  return nearestOf(() => tree.outline.parts.map(tree.pathOf))(viewId);
}

/** The same, worded as a hint. */
export function suggestPath(tree: PartTree, viewId: string): string {
  return hintAt(nearestPath(tree, viewId));
}
