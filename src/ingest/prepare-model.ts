import { parse } from "node:path/win32";
import { countFindings } from "../checks/find-in-model.ts";
import type { FindingCounts } from "../checks/finding.ts";
import type { InputFormat } from "../formats/format.ts";
import { readModel } from "../formats/read-model.ts";
import { withoutEchoes } from "../formats/read-value.ts";
import { addDiagnostics, type Checked, check, type Diagnostic } from "../model/diagnostic.ts";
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
}

export interface PreparedModel extends OutlinedModel {
  findings: FindingCounts;
  /** The hashes of the types that have no findings by themselves. */
  soundTypes: string[];
}

/** Reads, checks and outlines a model's file. All its errors and warnings come at once, each, with its line. */
export function prepareModel(source: Uint8Array | string, options: PrepareOptions = {}): Checked<PreparedModel> {
  const { name, fileName, inputFormat, skipBadBlocks, limits = DEFAULT_LIMITS, cache } = options;
  // The Windows rules split a path at either kind of slash.
  const fallbackName = name ?? (parse(fileName?.replace(/\.gz$/i, "") ?? "").name || undefined);
  const { bundle, diagnostics, locate, textOf } = readModel(source, {
    limits,
    fallbackName,
    format: inputFormat,
    skipBadBlocks,
  });
  if (!bundle) return check<PreparedModel>(undefined, diagnostics, locate);

  const types = new Map<string, TypeSummary>();
  const findingsByHash = new Map<string, FindingCounts>();
  for (const [typeName, written] of bundle.types) {
    const { summary, readDiagnostics, findings } = checkType(written, limits, cache, textOf);
    addDiagnostics(diagnostics, ["types", typeName], readDiagnostics);
    types.set(typeName, summary);
    findingsByHash.set(summary.hash, findings);
  }
  const walked: Diagnostic[] = [];
  const model = outlineModel({ types, root: bundle.root }, name ?? bundle.root.name, limits, walked);
  const soundTypes = [...findingsByHash].flatMap(([hash, { error, warning, note }]) =>
    error + warning + note > 0 ? [] : hash,
  );
  const prepared = model && { ...model, findings: countFindings(model, findingsByHash), soundTypes };
  return check(prepared, [...diagnostics, ...withoutEchoes(walked, diagnostics)], locate);
}
