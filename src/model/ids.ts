import { sha256 } from "./platform.ts";

/** 128 bits of SHA-256, in hex. */
export function contentHash(text: string | Uint8Array): string {
  return sha256(text).slice(0, 32);
}

function hashOf(words: readonly unknown[]): string {
  return sha256(JSON.stringify(words));
}

// Ids are version 8 UUIDs. The first half of a record's id comes from its part and the second from the record,
// so a type is hashed once however many parts use it, and an id tells whose it is.
function firstHalf(hex: string): string {
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(12, 15)}-`;
}

function secondHalf(hex: string): string {
  return `8${hex.slice(15, 18)}-${hex.slice(18, 30)}`;
}

export const ID_PREFIX_LENGTH = 19;

/** What the id of every record of that part starts with. */
export function idPrefix(partId: string): string {
  return firstHalf(hashOf(["owner", partId]));
}

/** The rest of a record's id, from its kind and the names that identify it within its part. */
export function idSuffix(...words: readonly (string | number)[]): string {
  return secondHalf(hashOf(words));
}

/** The id of a part or port that the bundle gives none, or of an arrow that stands for several flows. */
export function deriveId(ownerId: string, kind: "root" | "part" | "port" | "flow", name: string): string {
  return hashedId([ownerId, kind, name]);
}

export function hashedId(words: readonly unknown[]): string {
  const hex = hashOf(words);
  return firstHalf(hex) + secondHalf(hex);
}
