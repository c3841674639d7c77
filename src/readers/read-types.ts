import { LRUCache } from "lru-cache";
import { z } from "zod";
import { bundleSchemas, type TypeDefinition } from "../records/bundle.ts";
import { contentHash } from "../records/ids.ts";
import type { Limits } from "../records/limits.ts";
import type { Fault } from "../records/problem.ts";
import { conform } from "./conform.ts";
import { respellType } from "./tg-model-spellings.ts";

/** Faults' paths start at the type. */
interface ReadType {
  type: TypeDefinition;
  faults: Fault[];
}

/** Types that were read before, by the hash of how they were written. One cache serves one set of limits. */
export type TypeCache = LRUCache<string, ReadType>;

export function createTypeCache(characters: number): TypeCache {
  return new LRUCache({ maxSize: characters });
}

const schemas = new WeakMap<Limits, ReturnType<typeof bundleSchemas>>();

export function schemasFor(limits: Limits): ReturnType<typeof bundleSchemas> {
  let known = schemas.get(limits);
  if (!known) {
    const plain = bundleSchemas(limits);
    known = { ...plain, type: z.compile(plain.type) };
    schemas.set(limits, known);
  }
  return known;
}

// What a cached type costs beyond its text.
const ENTRY_CHARACTERS = 300;

export function readType(written: unknown, limits: Limits, cache?: TypeCache): ReadType {
  const text = cache ? JSON.stringify(written) : "";
  const key = cache ? contentHash(text) : "";
  const known = cache?.get(key);
  if (known) return known;
  const faults: Fault[] = [];
  const read = { type: conform(schemasFor(limits).type, respellType(written, faults), faults), faults };
  cache?.set(key, read, { size: text.length + ENTRY_CHARACTERS });
  return read;
}
