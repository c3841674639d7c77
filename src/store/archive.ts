import type { TypeDefinition } from "../records/bundle.ts";
import { batches } from "../records/collections.ts";
import type { Outline } from "../records/outline.ts";
import type { Run } from "./database.ts";

// A model's archive holds its bundles as blobs under their content hashes: an outline for each bundle, and each
// type once, however many revisions use it. Where an outline is, all its types are.

/** A bundle as the archive takes it. */
export interface ArchivedBundle {
  outlineText: string;
  typeHashes: string[];
  /** Roughly how long all the texts are. */
  characters: number;
  typeText(hash: string): string;
}

/** The blob was swept, so the revision that named it is no longer kept. */
export class MissingBlob extends Error {}

const KEYS_A_QUERY = 10_000;
const CHARACTERS_A_QUERY = 1_000_000;

/** Takes the archive's lock, which keeps the sweep out, and says whether the outline is stored. */
export async function openArchive(run: Run, key: string, outline: string | null): Promise<boolean> {
  const [row] = await run<{ stored: boolean }>(
    `MERGE (a:BehaviorArchive {key: $key}) SET a.unswept = randomUUID()
     WITH a OPTIONAL MATCH (blob:BehaviorBlob {key: $key + $outline}) RETURN blob IS NOT NULL AS stored`,
    { key, outline },
  );
  return row?.stored ?? false;
}

/** Stores an outline that the open archive lacks, with those of its types that it lacks. */
export async function storeBundle(run: Run, key: string, outline: string, bundle: ArchivedBundle): Promise<void> {
  const blobs: [hash: string, text: string, isOutline: true | null][] = [[outline, bundle.outlineText, true]];
  for (const hashes of batches(bundle.typeHashes, KEYS_A_QUERY)) {
    const [row] = await run<{ missing: string[] }>(
      `UNWIND split($hashes, ",") AS hash
       OPTIONAL MATCH (blob:BehaviorBlob {key: $key + hash}) USING INDEX blob:BehaviorBlob(key)
       WITH hash WHERE blob IS NULL RETURN collect(hash) AS missing`,
      // One string packs far faster than a list of thousands.
      { key, hashes: hashes.join(",") },
    );
    for (const hash of row?.missing ?? []) blobs.push([hash, bundle.typeText(hash), null]);
  }
  for (const rows of batches(blobs, CHARACTERS_A_QUERY, ([, text]) => text.length)) {
    await run("UNWIND $rows AS row CREATE (:BehaviorBlob {key: $key + row[0], text: row[1], is_outline: row[2]})", {
      key,
      rows,
    });
  }
}

export async function readBlobs(run: Run, key: string, hashes: readonly string[]): Promise<Map<string, string>> {
  if (hashes.length === 0) return new Map();
  const rows = await run<{ hash: string; text: string | null }>(
    `UNWIND $hashes AS hash
     MATCH (blob:BehaviorBlob {key: $key + hash}) USING INDEX blob:BehaviorBlob(key)
     RETURN hash, blob.text AS text`,
    { key, hashes },
  );
  const blobs = new Map(rows.flatMap(({ hash, text }) => (text ? [[hash, text] as const] : [])));
  if (blobs.size < new Set(hashes).size) throw new MissingBlob("The archive no longer holds that revision.");
  return blobs;
}

export async function readOutline(
  run: Run,
  key: string,
  hash: string,
): Promise<{ outline: Outline; characters: number }> {
  const text = (await readBlobs(run, key, [hash])).get(hash) as string;
  return { outline: JSON.parse(text), characters: text.length };
}

export async function readTypes(
  run: Run,
  key: string,
  hashes: readonly string[],
): Promise<Map<string, TypeDefinition>> {
  return new Map([...(await readBlobs(run, key, hashes))].map(([hash, text]) => [hash, JSON.parse(text)]));
}
