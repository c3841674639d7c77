import { LRUCache } from "lru-cache";
import type { TypeDefinition } from "../model/bundle.ts";
import { required } from "../model/collections.ts";
import { decodeType } from "../model/encoding.ts";
import type { Outline } from "../records/outline.ts";
import { readSmallBlob } from "../store/archive.ts";
import type { RunQuery } from "../store/database.ts";
import { packsOf } from "../store/type-packs.ts";

/** The types of about 10,000 parts. As bytes they are no burden to the collector. */
const CACHED_BYTES = 20_000_000;
const MOST_PACK_BYTES = 1_000_000;
/** A type of few records may still have much code, and reading that would hold up the thread that serves HTTP. */
const MOST_TYPE_BYTES = 50_000;
const ENTRY_BYTES = 100;
const LINE_FEED = 0x0a;

/** Stored types that can be walked in a moment. */
export class SmallTypes {
  /** Each pack's lines. One that is too large has none. */
  readonly #packs: LRUCache<string, Buffer[], string>;

  constructor(run: RunQuery) {
    this.#packs = new LRUCache({
      maxSize: CACHED_BYTES,
      sizeCalculation: (lines) => lines.reduce((sum, line) => sum + line.length, ENTRY_BYTES),
      ignoreFetchAbort: true,
      fetchMethod: async (hash, _stale, { context: modelKey }) =>
        linesOf(await readSmallBlob(run, modelKey, hash, MOST_PACK_BYTES)),
    });
  }

  /** A type of a stored outline, or nothing if it is large. */
  async get(modelKey: string, outline: Outline, hash: string): Promise<TypeDefinition | undefined> {
    const pack = required(packsOf(outline), hash);
    const lines = this.#packs.get(pack.hash) ?? (await this.#packs.fetch(pack.hash, { context: modelKey }));
    const line = lines?.[pack.types.indexOf(hash)];
    return line && line.length <= MOST_TYPE_BYTES ? decodeType(line.toString()) : undefined;
  }
}

function linesOf(bytes: Buffer | undefined): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; bytes && start < bytes.length; ) {
    const end = bytes.indexOf(LINE_FEED, start);
    const line = bytes.subarray(start, end < 0 ? undefined : end);
    lines.push(line);
    start += line.length + 1;
  }
  return lines;
}
