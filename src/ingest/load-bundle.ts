import { LRUCache } from "lru-cache";
import { decodeType } from "../model/encoding.ts";
import type { LoadTypes, Outline } from "../records/outline.ts";
import { readOutline, typeLoader } from "../store/archive.ts";
import type { Database } from "../store/database.ts";

type HashedText = [hash: string, text: string];

/** What a coming job will need of an upload that is being stored. */
export interface Announcement {
  outline: HashedText;
  /** Those that were not read before, as far as they fit. */
  types: HashedText[];
}

export const ANNOUNCED_CHARACTERS = 3_000_000;

/** The next edit of a model starts from the outline that the last one left here. */
const outlines = new LRUCache<string, Outline>({ maxSize: 10_000_000 });
const announcedTypes = new LRUCache<string, string>({
  maxSize: ANNOUNCED_CHARACTERS,
  sizeCalculation: (text) => text.length,
});

/** Spares a coming job the reading of what its upload has just stored. */
export function expectBundle({ outline: [hash, text], types }: Announcement): void {
  if (text.length <= outlines.maxSize && !outlines.has(hash))
    outlines.set(hash, JSON.parse(text), { size: text.length });
  for (const type of types) announcedTypes.set(...type);
}

export async function loadOutline(database: Database, key: string, hash: string): Promise<Outline> {
  const known = outlines.get(hash);
  if (known) return known;
  const { outline, characters } = await readOutline(database.run, key, hash);
  outlines.set(hash, outline, { size: characters });
  return outline;
}

/** Returns a function that gives types of these outlines, from the archive unless they were announced. */
export function jobTypeLoader(database: Database, key: string, ...outlines: (Outline | undefined)[]): LoadTypes {
  const loadStored = typeLoader(database.run, key, ...outlines);
  return async (hashes) => {
    const texts = new Map(hashes.map((hash) => [hash, announcedTypes.get(hash)]));
    const types = await loadStored(hashes.filter((hash) => texts.get(hash) === undefined));
    for (const [hash, text] of texts) if (text !== undefined) types.set(hash, decodeType(text));
    return types;
  };
}
