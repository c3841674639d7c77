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

interface Build {
  body: Promise<Body>;
  clients: number;
  controller: AbortController;
}

/** Room for the compressed copy, and for the entry itself. */
const weigh = (body: Body, key: string): number => Math.ceil(body.bytes.length * 1.25) + key.length + 400;

/** Bodies by key, in bounded memory. */
export class BodyCache {
  readonly #bodies: LRUCache<string, Body>;
  readonly #builds = new Map<string, Build>();

  constructor(maxBytes: number) {
    this.#bodies = new LRUCache({ maxSize: maxBytes, sizeCalculation: weigh });
  }

  get(key: string): Body | undefined {
    return this.#bodies.get(key);
  }

  keep(key: string, body: Body): Body {
    this.#bodies.set(key, body);
    return body;
  }

  /**
   * The body that is kept, or else that of one build for all who ask meanwhile. `clientGone` is called only on a miss.
   * The signal that `build` gets aborts when no client waits any more.
   */
  async share(
    key: string,
    clientGone: () => AbortSignal,
    build: (signal: AbortSignal) => Promise<Body>,
  ): Promise<Body> {
    const known = this.get(key);
    if (known) return known;
    const signal = clientGone();
    signal.throwIfAborted();
    let shared = this.#builds.get(key) as Build;
    if (!shared || shared.controller.signal.aborted) {
      const controller = new AbortController();
      shared = { body: build(controller.signal), clients: 0, controller };
      this.#builds.set(key, shared);
    }
    shared.clients++;
    signal.addEventListener("abort", () => --shared.clients === 0 && shared.controller.abort());
    try {
      return this.keep(key, await shared.body);
    } finally {
      if (this.#builds.get(key) === shared) this.#builds.delete(key);
    }
  }
}
