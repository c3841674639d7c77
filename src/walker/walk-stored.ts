import { LRUCache } from "lru-cache";
import { batches, required } from "../model/collections.ts";
import type { BehaviorRecords } from "../records/behavior-records.ts";
import { type LoadTypes, type PartOutline, RECORDS_A_BATCH } from "../records/outline.ts";
import { walkPart } from "./walk-part.ts";
import { type Template, walkType } from "./walk-type.ts";

/** Each part is walked only when its turn comes, so that its records need not outlive their use. */
export type WalkParts = (parts: readonly PartOutline[]) => Promise<Iterable<[PartOutline, BehaviorRecords]>>;

const REMEMBERED_RECORDS = 20_000;

/** Returns a function that walks parts of a stored bundle. The parts of one type share its walk. */
export function storedWalker(load: LoadTypes): WalkParts {
  const walked = new Set<string>();
  // Only a type that comes up a second time is kept: keeping those that one part uses would burden the collector.
  const shared = new LRUCache<string, Template>({ maxSize: REMEMBERED_RECORDS });

  return async (parts) => {
    const known = new Map(parts.map(({ type_hash }) => [type_hash, shared.get(type_hash)]));
    const types = await load([...known].filter(([, template]) => !template).map(([hash]) => hash));
    function* walk(): Generator<[PartOutline, BehaviorRecords]> {
      for (const part of parts) {
        const { type_hash: hash, size } = part;
        const template = known.get(hash) ?? shared.get(hash) ?? walkType(required(types, hash));
        if (walked.has(hash)) shared.set(hash, template, { size: 1 + size });
        walked.add(hash);
        yield [part, walkPart(part, template)];
      }
    }
    return walk();
  };
}

/** The parts' records by part id, each in the order of declaration. */
export async function walkParts(load: LoadTypes, parts: readonly PartOutline[]): Promise<Map<string, BehaviorRecords>> {
  const walk = storedWalker(load);
  const records = new Map<string, BehaviorRecords>();
  for (const batch of batches(parts, RECORDS_A_BATCH, (part) => 1 + part.size)) {
    for (const [part, walked] of await walk(batch)) records.set(part.id, walked);
  }
  return records;
}
