import { LRUCache } from "lru-cache";
import type { BehaviorRecords } from "../records/behavior-records.ts";
import type { TypeDefinition } from "../records/bundle.ts";
import { required } from "../records/collections.ts";
import type { PartOutline } from "../records/outline.ts";
import { walkPart } from "../walker/walk-part.ts";
import { type Template, walkType } from "../walker/walk-type.ts";

export type LoadTypes = (hashes: string[]) => Promise<Map<string, TypeDefinition>>;

const REMEMBERED_RECORDS = 20_000;

/** Returns a function that walks parts of a stored bundle. It fetches and walks a type once for all its parts. */
export function storedWalker(
  load: LoadTypes,
): (parts: readonly PartOutline[]) => Promise<Map<PartOutline, BehaviorRecords>> {
  const recent = new LRUCache<string, Template>({ maxSize: REMEMBERED_RECORDS });
  return async (parts) => {
    const templates = new Map(parts.map((part) => [part.type_hash, recent.get(part.type_hash)]));
    const missing = [...templates].filter(([, template]) => !template).map(([hash]) => hash);
    for (const [hash, type] of await load(missing)) {
      const template = walkType(type);
      templates.set(hash, template);
      recent.set(hash, template, { size: Object.values(template).reduce((size, list) => size + list.length, 1) });
    }
    return new Map(parts.map((part) => [part, walkPart(part, required(templates, part.type_hash) as Template)]));
  };
}
