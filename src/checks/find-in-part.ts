import type { TypeDefinition } from "../model/bundle.ts";
import { idPrefix } from "../model/ids.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import type { PartOutline } from "../records/outline.ts";
import type { PartTree } from "../views/part-tree.ts";
import { findInType } from "./find-in-type.ts";
import type { Finding } from "./finding.ts";
import { itemsNotAccepted } from "./item-not-accepted.ts";
import type { TypeFinding } from "./type-finding.ts";

/** `inTypes` keeps each type's findings by its hash, so that a type is checked once however many parts have it. */
export function findInPart(
  tree: PartTree,
  part: PartOutline,
  type: TypeDefinition,
  inTypes: Map<string, TypeFinding[]>,
): Finding[] {
  const path = tree.pathOf(part);
  const prefix = idPrefix(part.id);
  const inType = inTypes.get(part.type_hash) ?? findInType(type, resolveCheckedType(type));
  inTypes.set(part.type_hash, inType);
  return [...inType, ...itemsNotAccepted(tree, part, type)].map(({ code, severity, message, name, view, halfId }) => ({
    code,
    severity,
    message,
    part: path,
    part_id: part.id,
    element_id: halfId ? prefix + halfId : part.id,
    name,
    view,
  }));
}
