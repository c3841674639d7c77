import type { PartInstance } from "../../model/bundle.ts";
import { DEFAULT_LIMITS } from "../../model/limits.ts";
import { resolveCheckedType } from "../../model/resolve-type.ts";
import { type PartOutline, partAndPortIds } from "../../records/outline.ts";
import { type OpenedModel, openModel } from "../../system/opened-model.ts";
import type { PartTree } from "../../views/part-tree.ts";
import { outlineModel } from "../../walker/outline-model.ts";
import { summarizeType, type TypeSummary } from "../../walker/summarize-type.ts";

/** Both models have passed whichever limits held for them. */
const NO_LIMITS = {
  ...DEFAULT_LIMITS,
  records: Number.POSITIVE_INFINITY,
  uploadBytes: Number.POSITIVE_INFINITY,
  nesting: Number.POSITIVE_INFINITY,
};

/**
 * The new id of each part and port whose id has changed. Ids follow from the name of the model or of its module, so two
 * files of one model share none. A part or port whose id is gone is taken to be the one that now has its path.
 */
export function movedIds(before: PartTree, after: PartTree): Map<string, string> {
  const oldIds = new Set(before.outline.parts.flatMap(partAndPortIds));
  const newIds = new Set(after.outline.parts.flatMap(partAndPortIds));
  const moved = new Map<string, string>();
  function match(own: string, counterpart?: string): void {
    if (counterpart !== undefined && !newIds.has(own) && !oldIds.has(counterpart)) moved.set(own, counterpart);
  }
  function visit(part: PartOutline, atSamePath?: PartOutline): void {
    match(part.id, atSamePath?.id);
    const now = after.get(moved.get(part.id) ?? part.id);
    const portIds = new Map(now?.ports?.map((port) => [port.name, port.id]));
    for (const port of part.ports ?? []) match(port.id, portIds.get(port.name));
    const children = now && after.childrenOf(now);
    for (const [name, child] of before.childrenOf(part)) visit(child, children?.get(name));
  }
  visit(before.outline.parts[0], after.outline.parts[0]);
  return moved;
}

/** The old model under the new one's ids. If any has moved, it needs all of its types. */
export function alignIds(
  before: OpenedModel,
  after: OpenedModel,
  moved = movedIds(before.tree, after.tree),
): OpenedModel {
  if (moved.size === 0) return before;
  function instanceOf(part: PartOutline): PartInstance {
    return {
      name: after.tree.get(moved.get(part.id) ?? "")?.name ?? part.name,
      type: part.type_hash,
      stable_id: moved.get(part.id) ?? part.id,
      ports: part.ports && new Map(part.ports.map(({ name, id }) => [name, moved.get(id) ?? id])),
      values: part.values && new Map(part.values),
      parts: Array.from(before.tree.childrenOf(part).values(), instanceOf),
    };
  }
  const root = instanceOf(before.root);

  const types = new Map<string, TypeSummary>();
  for (const [hash, part] of new Map(before.outline.parts.map((each) => [each.type_hash, each]))) {
    const type = before.typeOf(part);
    types.set(hash, summarizeType(type, resolveCheckedType(type)));
  }
  const aligned = outlineModel({ types, root }, before.name, NO_LIMITS, []);
  if (!aligned) throw new Error("A checked model could not be outlined again.");
  return openModel({ ...aligned, soundTypes: before.soundTypes }, before.limits);
}
