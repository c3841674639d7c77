import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { LRUCache } from "lru-cache";
import { contentHash } from "../model/ids.ts";

/** A response's bytes, ready to send. */
export interface Body {
  bytes: Buffer;
  contentType: string;
  hash: string;
  gzipped?: Promise<Buffer>;
}

export function toBody(text: string): Body {
  // Not `Buffer.from`, whose small results would each keep a shared slab alive for as long as they are cached.
  const bytes = Buffer.allocUnsafeSlow(Buffer.byteLength(text));
  bytes.write(text);
  return { bytes, contentType: "application/json; charset=utf-8", hash: contentHash(bytes) };
}

/** A body is compressed at most once, and not on the calling thread. */
export function gzipped(body: Body): Promise<Buffer> {
  body.gzipped ??= promisify(gzip)(body.bytes);
  return body.gzipped;
}

/** `clientGone` is called only on a miss. The signal that `build` gets aborts when no client waits any more. */
export type BodyCache = (
  key: string,
  clientGone: () => AbortSignal,
  build: (signal: AbortSignal) => Promise<Body>,
) => Promise<Body>;

interface Build {
  body: Promise<Body>;
  clients: number;
  controller: AbortController;
}

/** Room for the compressed copy, and for the entry itself. */
const weigh = (body: Body, key: string): number => Math.ceil(body.bytes.length * 1.25) + key.length + 400;

/** Bodies by key, in bounded memory. Concurrent misses of one key share one build. */
export function createBodyCache(maxBytes: number): BodyCache {
  const bodies = new LRUCache<string, Body>({ maxSize: maxBytes, sizeCalculation: weigh });
  const builds = new Map<string, Build>();

  return async (key, clientGone, build) => {
    const known = bodies.get(key);
    if (known) return known;
    const signal = clientGone();
    signal.throwIfAborted();
    let shared = builds.get(key) as Build;
    if (!shared || shared.controller.signal.aborted) {
      const controller = new AbortController();
      shared = { body: build(controller.signal), clients: 0, controller };
      builds.set(key, shared);
    }
    shared.clients++;
    signal.addEventListener("abort", () => --shared.clients === 0 && shared.controller.abort());
    try {
      const body = await shared.body;
      bodies.set(key, body);
      return body;
    } finally {
      if (builds.get(key) === shared) builds.delete(key);
    }
  };
}
