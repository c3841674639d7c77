import { required } from "../model/collections.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import { buildPartTree } from "../views/part-tree.ts";
import type { OutlinedModel } from "../walker/outline-model.ts";
import { findAcrossParts, type Searched } from "./find-across-parts.ts";
import { findInPart } from "./find-in-part.ts";
import { countBySeverity, type FindingCounts } from "./finding.ts";
import { itemsNotAccepted } from "./item-not-accepted.ts";
import type { TypeFinding } from "./type-finding.ts";

/** Every finding of a model: first those of each part by itself, parents' first, and then those that take several. */
export function findInModel(model: OpenedModel): Searched {
  const { root: top, outline, soundTypes, limits } = model;
  const inTypes = new Map<string, TypeFinding[]>(soundTypes?.map((hash) => [hash, []]));
  const inParts = outline.parts.flatMap((part) => findInPart(model, part, { top, inTypes }));
  const searched = findAcrossParts(model, top, limits);
  return { ...searched, findings: [...inParts, ...searched.findings] };
}

/** How many findings the parts have by themselves, from the counts of the types, which are known by their hashes. */
export function countFindings(
  { outline, typeOf }: OutlinedModel,
  ofTypes: ReadonlyMap<string, FindingCounts>,
): FindingCounts {
  const counts = countBySeverity([]);
  const tree = outline.parts.some((part) => part.flows) ? buildPartTree(outline) : undefined;
  for (const part of outline.parts) {
    const own = required(ofTypes, part.type_hash);
    counts.error += own.error;
    counts.warning += own.warning;
    counts.note += own.note;
    if (tree?.sendersTo(part).length) counts.warning += itemsNotAccepted(tree, part, typeOf(part)).length;
  }
  return counts;
}
