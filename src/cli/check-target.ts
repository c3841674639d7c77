import { LAZY_PARSERS } from "../ingest/lazy-parsers.ts";
import { type PreparedModel, prepareWithParsers } from "../ingest/prepare-with-parsers.ts";
import { count } from "../model/count.ts";
import type { Checked, ListedDiagnostic } from "../model/diagnostic.ts";
import { countListed } from "../model/diagnostic.ts";
import { UnreadableModel } from "./exit.ts";
import type { LoadedTarget, TargetOptions } from "./load-target.ts";
import { tellOfNeighbors } from "./sysml-target.ts";
import { tellDiagnostics } from "./terminal.ts";

/** `skipped` has the errors of the Markdown blocks and SysML files that were left out, and that the model may lack. */
export type CheckedTarget = PreparedModel & { skipped: ListedDiagnostic[] };

export function prepareTarget(
  { source, fileName, root, locate, hasPlaces }: LoadedTarget,
  { name, inputFormat, skipBadBlocks }: TargetOptions,
): Checked<PreparedModel> {
  // Lines of a bundle that nobody wrote would mislead.
  const inSource = locate ?? (fileName === undefined && !hasPlaces ? () => [] : undefined);
  const options = { name, fileName, root, inputFormat, skipBadBlocks, skipBadFiles: true, locate: inSource };
  return prepareWithParsers(LAZY_PARSERS, source, options);
}

/** A root that is named is whole without the files that were left out. Any other might have had their parts. */
export function skippedIn(warnings: readonly ListedDiagnostic[], { root }: LoadedTarget): ListedDiagnostic[] {
  return warnings.filter(({ code }) => code === "skipped-block" || (code === "skipped-file" && root === undefined));
}

/** Reads and checks the target here, with no service, and tells of its warnings and errors. */
export function checkTarget(loaded: LoadedTarget, options: TargetOptions): CheckedTarget {
  const { fileName } = loaded;
  const prepared = prepareTarget(loaded, options);
  const skipped = skippedIn(prepared.warnings, loaded);
  tellDiagnostics(
    "warning",
    prepared.warnings.filter((warning) => !skipped.includes(warning)),
    fileName,
  );
  tellDiagnostics("error", skipped, fileName);
  const errors = prepared.ok ? [] : prepared.errors;
  tellDiagnostics("error", errors, fileName);
  tellOfNeighbors(loaded, [...errors, ...prepared.warnings]);
  if (prepared.ok) return { ...prepared.value, skipped };
  throw new UnreadableModel(errors, `The model has ${count(countListed(errors), "error")}.`);
}
