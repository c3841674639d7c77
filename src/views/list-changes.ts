import { batches } from "../model/collections.ts";
import type { Change } from "../records/change.ts";
import { changedParts, weightOf } from "../records/changed-parts.ts";
import { type LoadTypes, type Outline, RECORDS_A_BATCH } from "../records/outline.ts";
import { storedWalker } from "../walker/walk-stored.ts";
import { diffRecords } from "./diff-records.ts";
import { buildPartTree } from "./part-tree.ts";

/** The first `most` records that differ between two bundles of a model. Only parts that differ are walked. */
export async function listChanges(
  before: Outline | undefined,
  after: Outline | undefined,
  load: LoadTypes,
  most: number,
): Promise<Change[]> {
  const walk = storedWalker(load);
  const oldTree = before && buildPartTree(before);
  const newTree = after && buildPartTree(after);
  const changes: Change[] = [];
  for (const batch of batches(changedParts(before, after), RECORDS_A_BATCH, weightOf)) {
    const records = new Map(await walk(batch.flatMap((part) => [part.before ?? [], part.after ?? []].flat())));
    for (const { before: was, after: is } of batch) {
      const path = (is ? newTree?.pathOf(is) : was && oldTree?.pathOf(was)) ?? "";
      for (const change of diffRecords(path, was && records.get(was), is && records.get(is))) {
        if (changes.push(change) === most) return changes;
      }
    }
  }
  return changes;
}
