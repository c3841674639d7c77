import { promisify } from "node:util";
import { constants, gunzip, gzip } from "node:zlib";
import { LRUCache } from "lru-cache";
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

/** Packs by their hashes. As bytes they are no burden to the collector. */
export type PackCache = LRUCache<string, Buffer>;

export function createPackCache(bytes: number): PackCache {
  return new LRUCache({ maxSize: bytes, sizeCalculation: (pack) => pack.buffer.byteLength });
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

/** The blobs' contents, in the order of `hashes`. */
async function readBlobs(run: RunQuery, key: string, hashes: readonly string[]): Promise<Buffer[]> {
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
      const bytes = Buffer.from(blob, "base64");
      // With room for all of it, unpacking takes one turn of the event loop, and the result keeps no spare memory alive.
      return promisify(gunzip)(bytes, { chunkSize: unpackedSize(bytes) + constants.Z_MIN_CHUNK });
    }),
  );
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

/** A gzip file ends with its content's size in four bytes. */
function unpackedSize(gzipped: Buffer): number {
  return gzipped.subarray(-4).readUInt32LE();
}

export async function readOutline(
  run: RunQuery,
  key: string,
  hash: string,
): Promise<{ outline: Outline; characters: number }> {
  const text = String((await readBlobs(run, key, [hash]))[0]);
  return { outline: JSON.parse(text), characters: text.length };
}

/** Returns a function that fetches types of these stored outlines. */
export function typeLoader(
  run: RunQuery,
  key: string,
  outlines: (Outline | undefined)[],
  cache?: PackCache,
): LoadTypes {
  const packOf = (type: string): TypePack | undefined => {
    const holder = outlines.find((outline) => outline && packsOf(outline).has(type));
    return holder && packsOf(holder).get(type);
  };
  return async (hashes) => {
    const wanted = [...groupBy(new Set(hashes), (hash) => required({ get: packOf }, hash))];
    const packs = new Map(wanted.map(([{ hash }]) => [hash, cache?.get(hash)]));
    const missing = [...packs.keys()].filter((hash) => !packs.get(hash));
    for (const [index, bytes] of (await readBlobs(run, key, missing)).entries()) {
      packs.set(missing[index] as string, bytes);
      cache?.set(missing[index] as string, bytes);
    }
    const types = new Map<string, TypeDefinition>();
    for (const [pack, members] of wanted) {
      const line = lineReader(packs.get(pack.hash) as Buffer);
      for (const hash of members) types.set(hash, decodeType(line(pack.types.indexOf(hash))));
    }
    return types;
  };
}

/** Only the lines that are asked for become strings. */
function lineReader(bytes: Buffer): (index: number) => string {
  const starts = [0];
  return (index) => {
    while (starts.length <= index + 1) starts.push(bytes.indexOf(0x0a, starts.at(-1)) + 1 || bytes.length + 1);
    return bytes.toString("utf8", starts[index], (starts[index + 1] as number) - 1);
  };
}
