import { type Diagnostic, error, type Path, type Position } from "./diagnostic.ts";

/** What one upload may cost. */
export interface Limits {
  /** Bytes, after decompression. */
  uploadBytes: number;
  /** Records, after types are applied to parts. */
  records: number;
  /** Levels of parts, of states and of actions. */
  nesting: number;
  nameLength: number;
  /** Characters that YAML aliases may add to a document. */
  aliasExpansion: number;
  /** The heap of the thread that reads, where that is known. */
  heapBytes?: number;
}

type SettableLimit = Exclude<keyof Limits, "heapBytes">;

export const DEFAULT_LIMITS: Limits = {
  uploadBytes: 64 * 1024 * 1024,
  records: 1_000_000,
  nesting: 100,
  nameLength: 1000,
  aliasExpansion: 10_000_000,
};

const SETTINGS: Record<SettableLimit, string> = {
  uploadBytes: "MAX_UPLOAD_BYTES",
  records: "MAX_RECORDS",
  nesting: "MAX_NESTING",
  nameLength: "MAX_NAME_LENGTH",
  aliasExpansion: "MAX_ALIAS_EXPANSION",
};

/** `what` happened, followed by the limit that forbids it and the setting that moves the limit. */
export function limitMessage(limits: Limits, limit: SettableLimit, what: string): string {
  return `${what}: the limit is ${limits[limit].toLocaleString("en")} (${SETTINGS[limit]}).`;
}

export function limitError(
  limits: Limits,
  limit: SettableLimit,
  at: Path,
  what: string,
  position?: Position,
): Diagnostic {
  return error("limit-exceeded", at, limitMessage(limits, limit, what), position);
}
