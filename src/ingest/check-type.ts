import { LRUCache } from "lru-cache";
import { findInType } from "../checks/find-in-type.ts";
import { countBySeverity, type FindingCounts } from "../checks/finding.ts";
import { countDeclarations } from "../formats/bundle/read-bundle.ts";
import { readType } from "../formats/bundle/read-type.ts";
import type { Reading } from "../formats/format.ts";
import { type Diagnostic, isError } from "../model/diagnostic.ts";
import { contentHash } from "../model/ids.ts";
import type { Limits } from "../model/limits.ts";
import { resolveType } from "../model/resolve-type.ts";
import { summarizeType, type TypeSummary } from "../walker/summarize-type.ts";

/** All that an upload needs of one type, so that its definition is let go before the next is read. */
export interface CheckedType {
  summary: TypeSummary;
  /** Their paths start at the type. */
  readDiagnostics: Diagnostic[];
  findings: FindingCounts;
  declarations: number;
}

/** Types that were checked before, by the hash of how they were written. One cache serves one set of limits. */
export type TypeCache = LRUCache<string, CheckedType>;

export function createTypeCache(characters: number): TypeCache {
  return new LRUCache({ maxSize: characters });
}

// What a cached type costs beyond its text.
const ENTRY_CHARACTERS = 300;

/** What a type is cached under. */
export function typeKey(written: unknown, hashOf?: Reading["hashOf"]): string {
  return hashOf?.(written) ?? contentHash(writtenOut(written));
}

/** Reads and checks a type as a bundle spells it, and keeps the result under `key`. */
export function checkType(written: unknown, limits: Limits, cache?: TypeCache, key?: string): CheckedType {
  const checked = examine(written, limits);
  if (key) cache?.set(key, checked, { size: checked.summary.text.length + ENTRY_CHARACTERS });
  return checked;
}

function writtenOut(written: unknown): string {
  const text = JSON.stringify(written);
  if (!text.includes("null")) return text;
  // JSON writes a number such as 1e999 as null too. A second writing, with numbers as text, tells the two apart.
  return text + JSON.stringify(written, (_, value) => (typeof value === "number" ? String(value) : value));
}

function examine(written: unknown, limits: Limits): CheckedType {
  const readDiagnostics: Diagnostic[] = [];
  const type = readType(written, limits, readDiagnostics);
  const resolved = resolveType(type, limits);
  const findings = countBySeverity(resolved.diagnostics.some(isError) ? [] : findInType(type, resolved));
  return {
    summary: summarizeType(type, resolved),
    readDiagnostics,
    findings,
    declarations: countDeclarations(written),
  };
}
