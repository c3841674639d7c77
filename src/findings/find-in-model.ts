import { required } from "../records/collections.ts";
import type { Finding, FindingCounts } from "../records/finding.ts";
import { buildPartTree } from "../views/part-tree.ts";
import type { OutlinedModel } from "../walker/outline-model.ts";
import { findInPart, findInType, unacceptedFlows } from "./find-in-part.ts";

/** Every finding of a model, parents' first. */
export function findInModel({ outline, types }: OutlinedModel): Finding[] {
  const tree = buildPartTree(outline);
  return outline.parts.flatMap((part) => findInPart(tree, part, required(types, part.type_hash)));
}

/** How many findings `findInModel` would give, without making them. */
export function countFindings({ outline, types }: OutlinedModel): FindingCounts {
  const counts = { error: 0, warning: 0, note: 0 };
  const tree = outline.parts.some((part) => part.flows) ? buildPartTree(outline) : undefined;
  for (const part of outline.parts) {
    const type = required(types, part.type_hash);
    for (const { severity } of findInType(type)) counts[severity]++;
    if (tree) counts.warning += unacceptedFlows(tree, part, type).length;
  }
  return counts;
}
