import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { LRUCache } from "lru-cache";
import { contentHash } from "../model/ids.ts";

/** A response's bytes, ready to send. */
export interface Body {
  bytes: Buffer;
  contentType: string;
  hash: string;
  /** Compressed at most once, off the main thread. */
  gzipped(): Promise<Buffer>;
}

export function toBody(text: string, contentType: string): Body {
  // Not `Buffer.from`, whose small results would each keep a shared slab alive for as long as they are cached.
  const bytes = Buffer.allocUnsafeSlow(Buffer.byteLength(text));
  bytes.write(text);
  let gzipped: Promise<Buffer> | undefined;
  return { bytes, contentType, hash: contentHash(bytes), gzipped: () => (gzipped ??= promisify(gzip)(bytes)) };
}

export function jsonBody(value: unknown): Body {
  return toBody(JSON.stringify(value), "application/json; charset=utf-8");
}

export type BodyCache = (key: string, build: () => Promise<Body>) => Promise<Body>;

/** Room for the compressed copy, and for the entry itself. */
const weigh = (body: Body, key: string): number => Math.ceil(body.bytes.length * 1.25) + key.length + 400;

/** Bodies by key, in bounded memory. Concurrent misses of one key share one build. */
export function createBodyCache(maxBytes: number): BodyCache {
  const cache = new LRUCache<string, Body, () => Promise<Body>>({
    maxSize: maxBytes,
    sizeCalculation: weigh,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: build }) => build(),
  });
  return (key, build) => cache.forceFetch(key, { context: build });
}
