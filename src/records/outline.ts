import type { TypeDefinition } from "../model/bundle.ts";
import { canonicalJson } from "../model/encoding.ts";
import { contentHash } from "../model/ids.ts";
import type { Value } from "../model/values.ts";
import type { ItemFlowRecord } from "./behavior-records.ts";

/** All that decides one part's records. Its behavior is named by the content hash of its type. */
export interface PartOutline {
  id: string;
  name: string;
  parent_id: string | null;
  type_hash: string;
  label?: string;
  anchor?: string;
  has_states: boolean;
  has_actions: boolean;
  /** How many records the part has. */
  size: number;
  /** How many variables it has, if any. */
  variables?: number;
  /** By variable, what takes the place of its `initial`. */
  values?: [variable: string, value: Value][];
  /** Its statements set a variable of a part below it, or send to one through no port. Or one of those shares a variable. */
  sets_below?: boolean;
  ports?: { id: string; name: string }[];
  /** The flows that leave the part. They stand here, worked out, because they depend on other parts. */
  flows?: ItemFlowRecord[];
}

/** A bundle with its part tree laid flat and its types replaced by their hashes. One outline is one revision. */
export interface Outline {
  /** The version of the mapping rules that made it. */
  rules: number;
  /** The version of the encoding in which it and its types are stored and hashed. Absent for the first. */
  encoding?: number;
  /** Each type's name and hash, by name. */
  types: [name: string, hash: string][];
  /** Each part comes before its children; the root is first. */
  parts: [PartOutline, ...PartOutline[]];
  /** Where each part's type stands in `types`. Kept apart from the parts, so that renaming a type changes none. */
  part_types: number[];
}

/** So many records at a time keep memory small, and do not hold up the other work of a thread. */
export const RECORDS_A_BATCH = 3000;

/** Fetches types by their hashes. */
export type LoadTypes = (hashes: string[]) => Promise<Map<string, TypeDefinition>>;

/** The outline's `canonicalJson`. Every edit pays for this, and sorting each part's keys would take three times as long. */
export function encodeOutline({ encoding, part_types, parts, rules, types }: Outline): string {
  const sorted = { encoding, part_types, parts: parts.map(withSortedKeys), rules, types };
  return JSON.stringify(sorted satisfies Record<keyof Outline, unknown>);
}

function withSortedKeys(part: PartOutline): Record<keyof PartOutline, unknown> {
  return {
    anchor: part.anchor,
    flows: part.flows && JSON.parse(canonicalJson(part.flows)),
    has_actions: part.has_actions,
    has_states: part.has_states,
    id: part.id,
    label: part.label,
    name: part.name,
    parent_id: part.parent_id,
    ports: part.ports?.map(({ id, name }) => ({ id, name })),
    sets_below: part.sets_below,
    size: part.size,
    type_hash: part.type_hash,
    values: part.values,
    variables: part.variables,
  };
}

/** Two parts with one fingerprint have the same records. */
export function partFingerprint({ rules, encoding }: Outline, part: PartOutline): string {
  // The first encoding hashed a part's keys in the order in which it stored them.
  return contentHash(`${rules}:${encoding === undefined ? JSON.stringify(part) : canonicalJson(part)}`);
}

/** The ids of a part and of its ports. */
export function partAndPortIds(part: PartOutline): string[] {
  return [part.id, ...(part.ports ?? []).map((port) => port.id)];
}

/** How many records the model has. */
export function recordsIn(outline: Outline): number {
  return outline.parts.reduce((sum, part) => sum + part.size, 0);
}
