import { LRUCache } from "lru-cache";
import type { InputFormat } from "../formats/format.ts";
import type { JobRequest, Taker } from "../jobs/enqueue-job.ts";
import { batches, required } from "../model/collections.ts";
import { type ListedDiagnostic, quote } from "../model/diagnostic.ts";
import { contentHash } from "../model/ids.ts";
import type { Limits } from "../model/limits.ts";
import { encodeOutline, recordsIn } from "../records/outline.ts";
import type { Database } from "../store/database.ts";
import type { Disk } from "../store/disk.ts";
import type { ProjectId } from "../store/project-id.ts";
import { createTypeCache } from "./check-type.ts";
import { type EnqueuedChange, enqueueChange } from "./enqueue-change.ts";
import { LAZY_PARSERS } from "./lazy-parsers.ts";
import { ANNOUNCED_CHARACTERS, type Announcement } from "./load-bundle.ts";
import { prepareWithParsers } from "./prepare-with-parsers.ts";

export interface Upload extends Pick<JobRequest, "dry_run" | "force" | "if_revision" | "idempotencyKey"> {
  project: ProjectId;
  bytes: Uint8Array;
  name?: string;
  fileName?: string;
  /** For SysML, the files that lie one after another in `bytes`. */
  files?: { name: string; start: number; end: number }[];
  root?: string;
  inputFormat?: InputFormat;
  skipBadBlocks?: boolean;
}

export type Acceptance =
  | Exclude<EnqueuedChange, { outcome: "needs-bundle" }>
  | { outcome: "out-of-memory" }
  | { outcome: "invalid"; errors: ListedDiagnostic[]; warnings: ListedDiagnostic[] };

const CACHED_TYPE_CHARACTERS = 24_000_000;
const REMEMBERED_CHARACTERS = 2_000_000;
/** Writing so many takes about a fifth of a second. */
const SHORT_JOB_RECORDS = 5000;

/** A client resolves these in a URL's path, so that no route could name the model. */
const DOT_SEGMENTS = [".", ".."];

interface Surroundings {
  disk?: Disk;
  taker?: Taker;
  /** Is told of each bundle that is about to be stored. */
  announce?(announcement: Announcement): void;
}

/** Returns a function that reads and checks an upload, and makes a job of it if it is sound and still wanted. */
export function uploadAcceptor(
  database: Database,
  limits: Limits,
  mostQueued: number,
  { disk, taker, announce }: Surroundings = {},
): (upload: Upload, isDropped?: () => boolean) => Promise<Acceptance> {
  const cache = createTypeCache(CACHED_TYPE_CHARACTERS);
  // What earlier uploads were read into. Reading is pure, so the same bytes need not be read again.
  const seen = new LRUCache<string, Pick<JobRequest, "model" | "outline" | "warnings" | "findings" | "isLong">>({
    maxSize: REMEMBERED_CHARACTERS,
    sizeCalculation: (entry) => JSON.stringify(entry).length,
  });

  return async ({ project, bytes, files, name, fileName, root, inputFormat, skipBadBlocks, ...terms }, isDropped) => {
    const options = { name, fileName, root, inputFormat, skipBadBlocks };
    const key = contentHash(JSON.stringify([contentHash(bytes), files, options]));
    const request = { project, ...terms, isDropped, taker };
    const known = seen.get(key);
    const again = known && (await enqueueChange(database, { ...known, ...request }, mostQueued, disk));
    if (again && again.outcome !== "needs-bundle") return again;

    const source = files?.map(({ name, start, end }) => ({ name, content: bytes.subarray(start, end) })) ?? bytes;
    const prepared = prepareWithParsers(LAZY_PARSERS, source, { ...options, limits, cache });
    if (!prepared.ok && prepared.errors[0]?.code === "out-of-memory") return { outcome: "out-of-memory" };
    if (!prepared.ok) return { outcome: "invalid", errors: prepared.errors, warnings: prepared.warnings };
    const { name: model, outline, findings, newTypes } = prepared.value;
    if (DOT_SEGMENTS.includes(model)) {
      const message = `A model cannot be named ${quote(model)}, since no URL can hold that name. Give it another with \`name\`.`;
      return { outcome: "invalid", errors: [{ code: "bad-name", message, path: "root.name" }], warnings: [] };
    }
    if (isDropped?.()) return { outcome: "dropped" };
    const outlineText = encodeOutline(outline);
    const read = {
      model,
      outline: contentHash(outlineText),
      warnings: prepared.warnings,
      findings,
      isLong: outline.parts.length + recordsIn(outline) > SHORT_JOB_RECORDS,
    };
    seen.set(key, read);
    const [announced = []] = batches(newTypes, ANNOUNCED_CHARACTERS, ({ text }) => text.length);
    announce?.({ outline: [read.outline, outlineText], types: announced.map(({ hash, text }) => [hash, text]) });
    const texts = new Map([...prepared.value.bundle.types.values()].map(({ hash, text }) => [hash, text]));
    const bundle = {
      outlineText,
      outline,
      characters: outlineText.length + bytes.length,
      typeText: (hash: string) => required(texts, hash),
    };
    return (await enqueueChange(database, { ...read, ...request, bundle }, mostQueued, disk)) as Acceptance;
  };
}
