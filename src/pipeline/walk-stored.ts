import { LRUCache } from "lru-cache";
import type { BehaviorRecords } from "../records/behavior-records.ts";
import { required } from "../records/collections.ts";
import type { LoadTypes, PartOutline } from "../records/outline.ts";
import { walkPart } from "../walker/walk-part.ts";
import { type Template, walkType } from "../walker/walk-type.ts";

const REMEMBERED_RECORDS = 20_000;

/** Returns a function that walks parts of a stored bundle. The parts of one type share its walk. */
export function storedWalker(
  load: LoadTypes,
): (parts: readonly PartOutline[]) => Promise<Map<PartOutline, BehaviorRecords>> {
  const walked = new Set<string>();
  // Only a type that comes up a second time is kept: keeping those that one part uses would burden the collector.
  const shared = new LRUCache<string, Template>({ maxSize: REMEMBERED_RECORDS });
  return async (parts) => {
    const templates = new Map(parts.map((part) => [part.type_hash, shared.get(part.type_hash)]));
    const missing = [...templates].filter(([, template]) => !template).map(([hash]) => hash);
    for (const [hash, type] of await load(missing)) {
      const template = walkType(type);
      templates.set(hash, template);
      const size = Object.values(template).reduce((sum, list) => sum + list.length, 1);
      if (walked.has(hash)) shared.set(hash, template, { size });
      else walked.add(hash);
    }
    return new Map(parts.map((part) => [part, walkPart(part, required(templates, part.type_hash) as Template)]));
  };
}
