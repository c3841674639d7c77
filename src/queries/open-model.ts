import { batches, required } from "../model/collections.ts";
import type { Aspect, BehaviorRecords } from "../records/behavior-records.ts";
import { type LoadTypes, type PartOutline, RECORDS_A_BATCH } from "../records/outline.ts";
import { buildPartTree, type PartTree } from "../views/part-tree.ts";
import type { OutlinedModel } from "../walker/outline-model.ts";
import { storedWalker } from "../walker/walk-stored.ts";

/** One revision of a model, ready for questions. It may be stored, or have just been read from a file. */
export interface OpenModel {
  name: string;
  /** Null for one that is not stored. */
  revision: number | null;
  tree: PartTree;
  loadTypes: LoadTypes;
  /** The hashes of types that have just been checked, and have no findings by themselves. */
  soundTypes?: string[];
  /** By part id. Records of the other aspect may be missing. */
  readRecords(parts: readonly PartOutline[], aspect: Aspect): Promise<Map<string, BehaviorRecords>>;
}

/** The parts' records as the walker makes them, which is in the order of declaration. */
export async function walkParts(
  loadTypes: LoadTypes,
  parts: readonly PartOutline[],
): Promise<Map<string, BehaviorRecords>> {
  const walk = storedWalker(loadTypes);
  const records = new Map<string, BehaviorRecords>();
  for (const batch of batches(parts, RECORDS_A_BATCH, (part) => 1 + part.size)) {
    for (const [part, walked] of await walk(batch)) records.set(part.id, walked);
  }
  return records;
}

export function openUnstored({
  name,
  outline,
  typeOf,
  soundTypes,
}: OutlinedModel & Pick<OpenModel, "soundTypes">): OpenModel {
  const parts = new Map(outline.parts.map((part) => [part.type_hash, part]));
  const loadTypes: LoadTypes = async (hashes) => new Map(hashes.map((hash) => [hash, typeOf(required(parts, hash))]));
  const readRecords: OpenModel["readRecords"] = (wanted) => walkParts(loadTypes, wanted);
  return { name, revision: null, tree: buildPartTree(outline), loadTypes, soundTypes, readRecords };
}
