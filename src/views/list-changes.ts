import { batches } from "../model/collections.ts";
import type { Change } from "../records/change.ts";
import { changedParts, weightOf } from "../records/changed-parts.ts";
import { type LoadTypes, type Outline, RECORDS_A_BATCH } from "../records/outline.ts";
import { storedWalker } from "../walker/walk-stored.ts";
import { diffRecords } from "./diff-records.ts";
import { buildPartTree } from "./part-tree.ts";

/** The records that differ between two bundles of a model, a part at a time. Only parts that differ are walked. */
export async function* changesByPart(
  before: Outline | undefined,
  after: Outline | undefined,
  load: LoadTypes,
  skipped = 0,
): AsyncGenerator<Change[]> {
  const walk = storedWalker(load);
  const oldTree = before && buildPartTree(before);
  const newTree = after && buildPartTree(after);
  for (const batch of batches(changedParts(before, after).slice(skipped), RECORDS_A_BATCH, weightOf)) {
    const records = new Map(await walk(batch.flatMap((part) => [part.before ?? [], part.after ?? []].flat())));
    for (const { id, before: was, after: is } of batch) {
      const path = (is ? newTree?.pathOf(is) : was && oldTree?.pathOf(was)) ?? "";
      yield diffRecords({ part: path, part_id: id }, was && records.get(was), is && records.get(is));
    }
  }
}

/** The first `most` of them. */
export async function listChanges(
  before: Outline | undefined,
  after: Outline | undefined,
  load: LoadTypes,
  most: number,
): Promise<Change[]> {
  const changes: Change[] = [];
  for await (const ofPart of changesByPart(before, after, load)) {
    for (const change of ofPart) if (changes.push(change) === most) return changes;
  }
  return changes;
}
