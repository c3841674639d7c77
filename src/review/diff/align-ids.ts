import type { PartInstance } from "../../model/bundle.ts";
import { DEFAULT_LIMITS } from "../../model/limits.ts";
import { resolveCheckedType } from "../../model/resolve-type.ts";
import { type PartOutline, partAndPortIds } from "../../records/outline.ts";
import { type OpenedModel, openModel } from "../../system/opened-model.ts";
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
 * The old model under the new one's ids. Ids follow from the name of the model or of its module, so two files of one
 * model share none. A part or port whose id is gone is taken to be the one that now has its path.
 */
export function alignIds(before: OpenedModel, after: OpenedModel): OpenedModel {
  const oldIds = new Set(before.outline.parts.flatMap(partAndPortIds));
  const newIds = new Set(after.outline.parts.flatMap(partAndPortIds));
  let hasMoved = false;
  function idFor(own: string, counterpart?: string): string {
    const takesOver = counterpart !== undefined && !newIds.has(own) && !oldIds.has(counterpart);
    hasMoved ||= takesOver;
    return takesOver ? counterpart : own;
  }

  function instanceOf(part: PartOutline, atSamePath?: PartOutline): PartInstance {
    const id = idFor(part.id, atSamePath?.id);
    const now = after.tree.get(id);
    const portIds = new Map(now?.ports?.map((port) => [port.name, port.id]));
    const children = now && after.tree.childrenOf(now);
    return {
      name: id === part.id ? part.name : (now?.name ?? part.name),
      type: part.type_hash,
      stable_id: id,
      ports: part.ports && new Map(part.ports.map((port) => [port.name, idFor(port.id, portIds.get(port.name))])),
      values: part.values && new Map(part.values),
      parts: Array.from(before.tree.childrenOf(part), ([name, child]) => instanceOf(child, children?.get(name))),
    };
  }
  const root = instanceOf(before.root, after.root);
  if (!hasMoved) return before;

  const types = new Map<string, TypeSummary>();
  for (const [hash, part] of new Map(before.outline.parts.map((each) => [each.type_hash, each]))) {
    const type = before.typeOf(part);
    types.set(hash, summarizeType(type, resolveCheckedType(type)));
  }
  const aligned = outlineModel({ types, root }, before.name, NO_LIMITS, []);
  if (!aligned) throw new Error("A checked model could not be outlined again.");
  return openModel({ ...aligned, soundTypes: before.soundTypes }, before.limits);
}
