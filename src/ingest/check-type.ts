import { LRUCache } from "lru-cache";
import { findInType } from "../checks/find-in-part.ts";
import { countBySeverity, type FindingCounts } from "../checks/finding.ts";
import { readType } from "../formats/read-types.ts";
import type { UnreadType } from "../formats/text/document.ts";
import type { TypeDefinition } from "../model/bundle.ts";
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
}

/** Types that were checked before, by the hash of how they were written. One cache serves one set of limits. */
export type TypeCache = LRUCache<string, CheckedType>;

export function createTypeCache(characters: number): TypeCache {
  return new LRUCache({ maxSize: characters });
}

// What a cached type costs beyond its text.
const ENTRY_CHARACTERS = 300;

export function checkType(source: TypeDefinition | UnreadType, limits: Limits, cache?: TypeCache): CheckedType {
  if (!("written" in source)) return examine(source, [], limits);
  const text = cache && source.text();
  const key = text && contentHash(text);
  const known = key && cache?.get(key);
  if (known) return known;
  const { type, diagnostics } = readType(source.written, limits);
  const checked = examine(type, diagnostics, limits);
  if (key) cache?.set(key, checked, { size: checked.summary.text.length + ENTRY_CHARACTERS });
  return checked;
}

function examine(type: TypeDefinition, readDiagnostics: Diagnostic[], limits: Limits): CheckedType {
  const resolved = resolveType(type, limits);
  const findings = countBySeverity(resolved.diagnostics.some(isError) ? [] : findInType(type, resolved));
  return { summary: summarizeType(type, resolved), readDiagnostics, findings };
}
