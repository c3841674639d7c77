import { LRUCache } from "lru-cache";
import type { Outline } from "../records/outline.ts";
import { readOutline } from "../store/archive.ts";
import type { Database } from "../store/database.ts";

/** The next edit of a model starts from the outline that the last one left here. */
const outlines = new LRUCache<string, Outline>({ maxSize: 10_000_000 });

export async function loadOutline(database: Database, key: string, hash: string): Promise<Outline> {
  const known = outlines.get(hash);
  if (known) return known;
  const { outline, characters } = await readOutline(database.run, key, hash);
  outlines.set(hash, outline, { size: characters });
  return outline;
}

/** Spares a coming job the reading of its outline. */
export function expectOutline(hash: string, text: string): void {
  if (text.length <= outlines.maxSize && !outlines.has(hash))
    outlines.set(hash, JSON.parse(text), { size: text.length });
}
