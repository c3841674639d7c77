import { countFindings } from "../checks/find-in-model.ts";
import type { FindingCounts } from "../checks/finding.ts";
import type { InputFormat, LargeParsers } from "../formats/format.ts";
import { readModel } from "../formats/read-model.ts";
import { withoutEchoes } from "../formats/read-value.ts";
import { addDiagnostics, type Checked, check, type Diagnostic, type Locate } from "../model/diagnostic.ts";
import { DEFAULT_LIMITS, type Limits } from "../model/limits.ts";
import { type OutlinedModel, outlineModel } from "../walker/outline-model.ts";
import type { TypeSummary } from "../walker/summarize-type.ts";
import { checkType, type TypeCache } from "./check-type.ts";

export interface PrepareOptions {
  /** The model's name. By default, that of its root. */
  name?: string;
  fileName?: string;
  /** By default, the content decides. */
  inputFormat?: InputFormat;
  /** Leaves out a Markdown file's diagrams that have errors, and warns of them. */
  skipBadBlocks?: boolean;
  limits?: Limits;
  /** Makes it faster, and changes no result. */
  cache?: TypeCache;
  /** For a bundle that was made from code: finds its paths in that code. */
  locate?: Locate;
}

export interface PreparedModel extends OutlinedModel {
  findings: FindingCounts;
  /** The hashes of the types that have no findings by themselves. */
  soundTypes: string[];
  /** Finds paths of the bundle in the source. */
  locate?: Locate;
  /** The file that `locate` means where it names none. */
  fileName?: string;
}

/** Without its folders, at either kind of slash, and without its extension. */
function stemOf(fileName: string): string {
  return fileName
    .slice(Math.max(fileName.lastIndexOf("/"), fileName.lastIndexOf("\\")) + 1)
    .replace(/\.gz$/i, "")
    .replace(/(?<=.)\.[^.]*$/, "");
}

/** `prepareModel`, for a caller that decides when the large parsers are loaded. */
export function prepareWithParsers(
  parsers: LargeParsers,
  source: Uint8Array | string,
  options: PrepareOptions,
): Checked<PreparedModel> {
  const { name, fileName, inputFormat, skipBadBlocks, limits = DEFAULT_LIMITS, cache } = options;
  const fallbackName = name ?? (stemOf(fileName ?? "") || undefined);
  const reading = readModel(source, {
    parsers,
    limits,
    fallbackName,
    format: inputFormat,
    skipBadBlocks,
    // `get` makes it the newest, so that this upload's new types do not push it out.
    knownType: cache && ((hash) => cache.get(hash)),
  });
  const { bundle, diagnostics, hashOf } = reading;
  const locate = options.locate ?? reading.locate;
  if (!bundle) return check<PreparedModel>(undefined, diagnostics, locate);

  const types = new Map<string, TypeSummary>();
  const findingsByHash = new Map<string, FindingCounts>();
  for (const [typeName, written] of bundle.types) {
    const { summary, readDiagnostics, findings } = checkType(written, limits, cache, hashOf);
    addDiagnostics(diagnostics, ["types", typeName], readDiagnostics);
    types.set(typeName, summary);
    findingsByHash.set(summary.hash, findings);
  }
  const walked: Diagnostic[] = [];
  const model = outlineModel({ types, root: bundle.root }, name ?? bundle.root.name, limits, walked);
  const soundTypes = [...findingsByHash].flatMap(([hash, { error, warning, note }]) =>
    error + warning + note > 0 ? [] : hash,
  );
  const prepared = model && { ...model, findings: countFindings(model, findingsByHash), soundTypes, locate, fileName };
  return check(prepared, [...diagnostics, ...withoutEchoes(walked, diagnostics)], locate);
}
