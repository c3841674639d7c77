import { required } from "../model/collections.ts";
import type { ExploreLimits } from "../system/search/limits.ts";
import { DEFAULT_EXPLORE_LIMITS } from "../system/search/limits.ts";
import { buildPartTree } from "../views/part-tree.ts";
import type { OutlinedModel } from "../walker/outline-model.ts";
import { findAcrossParts } from "./find-across-parts.ts";
import { findInPart } from "./find-in-part.ts";
import { countBySeverity, type Finding, type FindingCounts } from "./finding.ts";
import { itemsNotAccepted } from "./item-not-accepted.ts";
import type { TypeFinding } from "./type-finding.ts";

/** Every finding of a model: first those of each part by itself, parents' first, and then those that take several. */
export function findInModel(
  { outline, typeOf, soundTypes }: Pick<OutlinedModel, "outline" | "typeOf"> & { soundTypes?: string[] },
  limits?: Partial<ExploreLimits>,
): Finding[] {
  const tree = buildPartTree(outline);
  const [top] = outline.parts;
  const inTypes = new Map<string, TypeFinding[]>(soundTypes?.map((hash) => [hash, []]));
  return [
    ...outline.parts.flatMap((part) => findInPart(tree, part, typeOf(part), { top, inTypes })),
    ...findAcrossParts({ tree, typeOf }, top, { ...DEFAULT_EXPLORE_LIMITS, ...limits }),
  ];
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
