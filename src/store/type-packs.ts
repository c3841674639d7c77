import { contentHash } from "../model/ids.ts";
import type { Outline } from "../records/outline.ts";

// Storing a thousand small texts costs several times what a few compressed ones do. So an outline's types are stored
// in packs. These rules fix the keys in users' databases.

export interface TypePack {
  hash: string;
  /** The hashes of its types, in the order of its lines. */
  types: string[];
}

/** One hash in 32 sorts before this. */
const LAST_IN_PACK = "08";
const RECORDS_A_PACK = 5000;

const known = new WeakMap<Outline, Map<string, TypePack>>();

/**
 * Each type's pack, by the type's hash. Types follow the order of their parts, so a batch of parts needs few packs.
 * A pack ends where a type's own hash says so, and an edit therefore leaves the packs around it as they were.
 */
export function packsOf(outline: Outline): ReadonlyMap<string, TypePack> {
  let packs = known.get(outline);
  if (packs) return packs;
  const sizes = new Map(outline.parts.map((part) => [part.type_hash, part.size]));
  for (const [, hash] of outline.types) if (!sizes.has(hash)) sizes.set(hash, 0);

  packs = new Map();
  let types = [] as string[];
  let records = 0;
  let left = sizes.size;
  for (const [hash, size] of sizes) {
    types.push(hash);
    records += 1 + size;
    if (--left > 0 && hash >= LAST_IN_PACK && records < RECORDS_A_PACK) continue;
    const pack = { hash: contentHash(types.join()), types };
    for (const member of types) packs.set(member, pack);
    types = [];
    records = 0;
  }
  known.set(outline, packs);
  return packs;
}
