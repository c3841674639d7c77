import { DEFAULT_LIMITS, type Limits } from "../../model/limits.ts";

/** Each level of parts is a mapping inside a list, and a type's own structure needs a few levels more. */
export function deepestDocument(limits: Limits): number {
  return 2 * limits.nesting + 16;
}

/** Parsing costs memory for each mapping and list, so a document may hold only so many for each allowed record. */
export function mostCollections(limits: Limits): number {
  return 2 * Math.max(limits.records, DEFAULT_LIMITS.records);
}
