import { promisify } from "node:util";
import { constants, gunzip, gzip } from "node:zlib";
import type { TypeDefinition } from "../model/bundle.ts";
import { batches, groupBy, required } from "../model/collections.ts";
import { decodeType } from "../model/encoding.ts";
import type { LoadTypes, Outline } from "../records/outline.ts";
import type { RunQuery } from "./database.ts";
import { packsOf, type TypePack } from "./type-packs.ts";

// A model's archive holds its bundles as blobs under their content hashes: an outline for each bundle, and each
// pack of types once, however many revisions use it. Where an outline is, all its packs are.

/** A bundle as the archive takes it. */
export interface ArchivedBundle {
  outline: Outline;
  outlineText: string;
  /** Roughly how long all the texts are. */
  characters: number;
  typeText(hash: string): string;
}

/** The blob was swept, so the revision that named it is no longer kept. */
export class MissingBlob extends Error {
  constructor() {
    super("The archive no longer holds that revision.");
  }
}

type BlobRow = [hash: string, gzip: string, isOutline?: true];

const COMPRESSED_AT_ONCE = 16;
const CHARACTERS_A_QUERY = 1_000_000;

/** Takes the archive's lock, which keeps the sweep out, and says which of these blobs are stored. */
export async function openArchive(run: RunQuery, key: string, hashes: readonly string[]): Promise<Set<string>> {
  const [row] = await run<{ stored: string[] }>(
    `MERGE (a:BehaviorArchive {key: $key}) SET a.unswept = randomUUID()
     RETURN COLLECT {
       UNWIND $hashes AS hash
       MATCH (blob:BehaviorBlob {key: a.key + hash}) USING INDEX blob:BehaviorBlob(key) RETURN hash
     } AS stored`,
    { key, hashes },
  );
  return new Set(row?.stored);
}

/** Opens the archive, and stores the bundle's outline and those of its packs that the archive lacks. */
export async function storeBundle(run: RunQuery, key: string, outline: string, bundle: ArchivedBundle): Promise<void> {
  const compressedOutline = compress(bundle.outlineText);
  const packs = new Map([...packsOf(bundle.outline).values()].map(({ hash, types }) => [hash, types]));
  const stored = await openArchive(run, key, [outline, ...packs.keys()]);
  if (stored.has(outline)) return;

  const compressPack = async ([hash, types]: [string, string[]]): Promise<BlobRow> => [
    hash,
    await compress(types.map(bundle.typeText).join("\n")),
  ];
  const missing = [...packs].filter(([hash]) => !stored.has(hash));
  const blobs: BlobRow[] = [];
  for (const batch of batches(missing, COMPRESSED_AT_ONCE)) blobs.push(...(await Promise.all(batch.map(compressPack))));
  blobs.push([outline, await compressedOutline, true]);
  for (const rows of batches(blobs, CHARACTERS_A_QUERY, ([, text]) => text.length)) {
    await run("UNWIND $rows AS row CREATE (:BehaviorBlob {key: $key + row[0], gzip: row[1], is_outline: row[2]})", {
      key,
      rows,
    });
  }
}

/** In base64, since the driver packs an array of bytes one byte at a time. */
async function compress(text: string): Promise<string> {
  // Each chunk of the result costs a trip to another thread.
  const chunkSize = Math.ceil(text.length / 2) + constants.Z_MIN_CHUNK;
  return (await promisify(gzip)(text, { level: constants.Z_BEST_SPEED, chunkSize })).toString("base64");
}

/** In one chunk, which takes one turn of the event loop and keeps no spare memory alive. */
function unpack(gzipped: Buffer): Promise<Buffer> {
  return promisify(gunzip)(gzipped, { chunkSize: unpackedSize(gzipped) + constants.Z_MIN_CHUNK });
}

/** A gzip file ends with its content's size in four bytes. */
function unpackedSize(gzipped: Buffer): number {
  return gzipped.subarray(-4).readUInt32LE();
}

/** The blobs' texts, in the order of `hashes`. */
async function readBlobs(run: RunQuery, key: string, hashes: readonly string[]): Promise<string[]> {
  if (hashes.length === 0) return [];
  const rows = await run<{ hash: string; gzip: string | null }>(
    `UNWIND $hashes AS hash
     MATCH (blob:BehaviorBlob {key: $key + hash}) USING INDEX blob:BehaviorBlob(key)
     RETURN hash, blob.gzip AS gzip`,
    { key, hashes },
  );
  const blobs = new Map(rows.map((row) => [row.hash, row.gzip]));
  return Promise.all(
    hashes.map(async (hash) => {
      const blob = blobs.get(hash);
      if (!blob) throw new MissingBlob();
      return (await unpack(Buffer.from(blob, "base64"))).toString();
    }),
  );
}

/** A blob's content, or nothing if that has more than `mostBytes`. */
export async function readSmallBlob(
  run: RunQuery,
  key: string,
  hash: string,
  mostBytes: number,
): Promise<Buffer | undefined> {
  const [row] = await run<{ gzip: string | null }>(
    `MATCH (blob:BehaviorBlob {key: $key}) USING INDEX blob:BehaviorBlob(key) WITH blob.gzip AS gzip
     WHERE gzip IS NOT NULL RETURN CASE WHEN size(gzip) <= $mostBytes THEN gzip END AS gzip`,
    { key: key + hash, mostBytes },
  );
  if (!row) throw new MissingBlob();
  const gzipped = row.gzip && Buffer.from(row.gzip, "base64");
  return gzipped && unpackedSize(gzipped) <= mostBytes ? unpack(gzipped) : undefined;
}

/** The size of an outline's text, without reading it. */
export async function outlineBytes(run: RunQuery, key: string, hash: string): Promise<number> {
  // Eight characters of base64 always hold four bytes.
  const [row] = await run<{ end: string | null }>(
    "MATCH (blob:BehaviorBlob {key: $key}) USING INDEX blob:BehaviorBlob(key) RETURN right(blob.gzip, 8) AS end",
    { key: key + hash },
  );
  if (!row?.end) throw new MissingBlob();
  return unpackedSize(Buffer.from(row.end, "base64"));
}

export async function readOutline(
  run: RunQuery,
  key: string,
  hash: string,
): Promise<{ outline: Outline; characters: number }> {
  const [text] = (await readBlobs(run, key, [hash])) as [string];
  return { outline: JSON.parse(text), characters: text.length };
}

/** Returns a function that fetches types of these stored outlines. */
export function typeLoader(run: RunQuery, key: string, ...outlines: (Outline | undefined)[]): LoadTypes {
  const packOf = (type: string): TypePack | undefined => {
    const holder = outlines.find((outline) => outline && packsOf(outline).has(type));
    return holder && packsOf(holder).get(type);
  };
  return async (hashes) => {
    const wanted = [...groupBy(new Set(hashes), (hash) => required({ get: packOf }, hash))];
    const texts = await readBlobs(
      run,
      key,
      wanted.map(([pack]) => pack.hash),
    );
    const types = new Map<string, TypeDefinition>();
    for (const [index, [pack, members]] of wanted.entries()) {
      const lines = (texts[index] as string).split("\n");
      for (const hash of members) types.set(hash, decodeType(lines[pack.types.indexOf(hash)] as string));
    }
    return types;
  };
}
