import type { ModelPart } from "../formats/model-part.ts";
import { required } from "../model/collections.ts";
import { type ResolvedType, resolveCheckedType } from "../model/resolve-type.ts";
import type { PartOutline } from "../records/outline.ts";
import type { TypedTree } from "../views/part-tree.ts";

/** A part and those up to `depth` levels below it, as a writer takes them. */
export function modelParts({ tree, typeOf }: TypedTree, top: PartOutline, depth = Number.POSITIVE_INFINITY): ModelPart {
  const { parts, types, part_types } = tree.outline;
  const typeNames = new Map(parts.map((part, index) => [part, types[part_types[index] ?? 0]?.[0] ?? ""]));
  const written = new Map<string | null, ModelPart>();
  const outlines = tree.below(top, depth);
  const resolved = new Map<string, ResolvedType>();
  for (const outline of outlines) {
    const type = typeOf(outline);
    if (!resolved.has(outline.type_hash)) resolved.set(outline.type_hash, resolveCheckedType(type));
    const { machine, flow } = required(resolved, outline.type_hash);
    const part: ModelPart = {
      name: outline.name,
      typeName: required(typeNames, outline),
      type,
      machine,
      flow,
      values: new Map(outline.values),
      children: tree.childrenOf(outline).size === 0 ? new Map() : undefined,
      parts: [],
      flows: [],
    };
    const parent = written.get(outline.parent_id);
    part.parent = parent;
    parent?.parts.push(part);
    if (parent) parent.children = (parent.children ?? new Map()).set(part.name, part);
    written.set(outline.id, part);
  }

  const portName = (partId: string, portId: string): string =>
    required(tree, partId).ports?.find(({ id }) => id === portId)?.name ?? "";
  for (const { id, flows = [] } of outlines) {
    required(written, id).flows = flows.map((flow) => ({
      port: portName(id, flow.source_port_stable_id),
      kind: flow.item_kind,
      target: written.get(flow.target_part_id),
      targetPort: portName(flow.target_part_id, flow.target_port_stable_id),
    }));
  }
  return required(written, top.id);
}
