import { idPrefix } from "../model/ids.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import type { PartOutline } from "../records/outline.ts";
import { runUnder } from "../system/running/run.ts";
import type { PartTree, TypedTree } from "../views/part-tree.ts";
import { statesEnteredFromAbove } from "./entered-states.ts";
import { findInType } from "./find-in-type.ts";
import type { Finding } from "./finding.ts";
import { itemsNotAccepted } from "./item-not-accepted.ts";
import type { TypeFinding } from "./type-finding.ts";

/**
 * What can be found in one part by itself. The paths of its runs start at `top`. `inTypes` keeps each type's findings
 * by its hash, so that a type is checked once however many parts have it.
 */
export function findInPart(
  model: TypedTree,
  part: PartOutline,
  { top, inTypes }: { top: PartOutline; inTypes: Map<string, TypeFinding[]> },
): Finding[] {
  const { tree, typeOf } = model;
  const type = typeOf(part);
  const entered = statesEnteredFromAbove(model, part);
  const key = [part.type_hash, ...entered].join("\n");
  // The checks compile the type anew. They get a copy, since a system may hold the states that were compiled before.
  const inType = inTypes.get(key) ?? findInType({ ...type }, resolveCheckedType(type), entered);
  inTypes.set(key, inType);
  return [...inType, ...itemsNotAccepted(tree, part, type)].map((finding) => {
    const steps = finding.steps && runUnder(tree.pathOf(part).slice(tree.pathOf(top).length + 1), finding.steps);
    return placeFinding(tree, part, { ...finding, steps }, top);
  });
}

export function placeFinding(tree: PartTree, part: PartOutline, finding: TypeFinding, top: PartOutline): Finding {
  const { code, severity, message, name, view, halfId, steps, loop_from } = finding;
  return {
    code,
    severity,
    message,
    part: tree.pathOf(part),
    part_id: part.id,
    element_id: halfId ? idPrefix(part.id) + halfId : part.id,
    name,
    view,
    ...(steps && { steps, steps_view_id: top.id }),
    ...(loop_from !== undefined && { loop_from }),
  };
}
