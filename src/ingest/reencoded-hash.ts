import { batches, required } from "../model/collections.ts";
import { ENCODING, encodeType } from "../model/encoding.ts";
import { contentHash } from "../model/ids.ts";
import { encodeOutline, type LoadTypes, type Outline } from "../records/outline.ts";
import { packsOf } from "../store/type-packs.ts";

const TYPES_AT_ONCE = 200;

/** The hash that an outline of an older encoding would have if its bundle were uploaded now. */
export async function reencodedHash(outline: Outline, loadTypes: LoadTypes): Promise<string> {
  const hashes = new Map<string, string>();
  for (const batch of batches(packsOf(outline).keys(), TYPES_AT_ONCE)) {
    for (const [old, type] of await loadTypes(batch)) hashes.set(old, contentHash(encodeType(type)));
  }
  const types = outline.types.map(([name, old]): [string, string] => [name, required(hashes, old)]);
  const parts = outline.parts.map((part) => ({ ...part, type_hash: required(hashes, part.type_hash) }));
  return contentHash(encodeOutline({ ...outline, encoding: ENCODING, types, parts: parts as Outline["parts"] }));
}
