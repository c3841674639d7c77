import { countFindings } from "../checks/find-in-model.ts";
import type { FindingCounts } from "../checks/finding.ts";
import { type InputFormat, isSysmlName, type LargeParsers, type ReadContext, type Reading } from "../formats/format.ts";
import { type ModelFile, readFiles } from "../formats/read-files.ts";
import { readModel } from "../formats/read-model.ts";
import { withoutEchoes } from "../formats/read-value.ts";
import { addDiagnostics, type Checked, check, type Diagnostic, type Locate } from "../model/diagnostic.ts";
import { DEFAULT_LIMITS, type Limits } from "../model/limits.ts";
import { type OutlinedModel, outlineModel } from "../walker/outline-model.ts";
import type { TypeSummary } from "../walker/summarize-type.ts";
import { checkType, type TypeCache, typeKey } from "./check-type.ts";

/** A file's bytes or text, or the files of a SysML model. */
export type ModelSource = Uint8Array | string | readonly ModelFile[];

export interface PrepareOptions {
  /** The model's name. By default, that of its root. */
  name?: string;
  /** The name of the file, or of the folder of the files. It names a model that has no name of its own. */
  fileName?: string;
  /** For SysML: the name of the part or the definition to read. By default, all that is at the top. */
  root?: string;
  /** By default, the content decides. */
  inputFormat?: InputFormat;
  /** Leaves out a Markdown file's diagrams that have errors, and warns of them. */
  skipBadBlocks?: boolean;
  /** Leaves out the SysML files that do not parse and that the root does not need. By default, as `skipBadBlocks`. */
  skipBadFiles?: boolean;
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
  /** The types that the cache did not have. */
  newTypes: TypeSummary[];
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

/** The folder that all the files are in, or else the first of them by name. */
function sharedName(files: readonly ModelFile[]): string {
  const [first = "", ...others] = files.map(({ name }) => name).sort();
  const folder = /^[^/]+\//.exec(first)?.[0];
  return folder && others.every((name) => name.startsWith(folder)) ? folder.slice(0, -1) : first;
}

function readSource(source: ModelSource, { name, fileName }: PrepareOptions, context: ReadContext): Reading {
  const isOne = typeof source === "string" || source instanceof Uint8Array;
  const fallbackName = name ?? (stemOf(fileName ?? (isOne ? "" : sharedName(source))) || undefined);
  const named = { ...context, fallbackName };
  if (!isOne) return readFiles(source, named);
  const isSysml = context.root !== undefined || (!context.format && isSysmlName(fileName ?? ""));
  return isSysml ? readFiles([{ name: "", content: source }], named) : readModel(source, named);
}

/** `prepareModel`, for a caller that decides when the large parsers are loaded. */
export function prepareWithParsers(
  parsers: LargeParsers,
  source: ModelSource,
  options: PrepareOptions,
): Checked<PreparedModel> {
  const { name, fileName, root, inputFormat, skipBadBlocks, limits = DEFAULT_LIMITS, cache } = options;
  const reading = readSource(source, options, {
    parsers,
    limits,
    root,
    format: inputFormat,
    skipBadBlocks,
    skipBadFiles: options.skipBadFiles ?? skipBadBlocks,
    // `get` makes it the newest, so that this upload's new types do not push it out.
    knownType: cache && ((hash) => cache.get(hash)),
  });
  const { bundle, diagnostics, hashOf } = reading;
  const locate = options.locate ?? reading.locate;
  if (!bundle) return check<PreparedModel>(undefined, diagnostics, locate);

  const types = new Map<string, TypeSummary>();
  const findingsByHash = new Map<string, FindingCounts>();
  const newTypes: TypeSummary[] = [];
  for (const [typeName, written] of bundle.types) {
    const key = cache && typeKey(written, hashOf);
    const known = key && cache?.get(key);
    const { summary, readDiagnostics, findings } = known || checkType(written, limits, cache, key);
    if (!known) newTypes.push(summary);
    addDiagnostics(diagnostics, ["types", typeName], readDiagnostics);
    types.set(typeName, summary);
    findingsByHash.set(summary.hash, findings);
  }
  const walked: Diagnostic[] = [];
  const model = outlineModel({ types, root: bundle.root }, name ?? bundle.root.name, limits, walked);
  const soundTypes = [...findingsByHash].flatMap(([hash, { error, warning, note }]) =>
    error + warning + note > 0 ? [] : hash,
  );
  const prepared = model && {
    ...model,
    findings: countFindings(model, findingsByHash),
    soundTypes,
    newTypes,
    locate,
    fileName,
  };
  return check(prepared, [...diagnostics, ...withoutEchoes(walked, diagnostics)], locate);
}
