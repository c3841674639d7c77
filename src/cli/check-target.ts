import { LAZY_PARSERS } from "../ingest/lazy-parsers.ts";
import { type PreparedModel, prepareWithParsers } from "../ingest/prepare-with-parsers.ts";
import { count } from "../model/count.ts";
import type { Checked, ListedDiagnostic } from "../model/diagnostic.ts";
import { countListed } from "../model/diagnostic.ts";
import { UnreadableModel } from "./exit.ts";
import type { LoadedTarget, TargetOptions } from "./load-target.ts";
import { tellDiagnostics } from "./terminal.ts";

/** `skipped` has the errors of the Markdown blocks that were left out. */
export type CheckedTarget = PreparedModel & { skipped: ListedDiagnostic[] };

export function prepareTarget(
  { bytes, fileName, locate, hasPlaces }: LoadedTarget,
  { name, inputFormat, skipBadBlocks }: TargetOptions,
): Checked<PreparedModel> {
  // Lines of a bundle that nobody wrote would mislead.
  const inSource = locate ?? (fileName === undefined && !hasPlaces ? () => [] : undefined);
  return prepareWithParsers(LAZY_PARSERS, bytes, { name, fileName, inputFormat, skipBadBlocks, locate: inSource });
}

/** Reads and checks the target here, with no service, and tells of its warnings and errors. */
export function checkTarget(loaded: LoadedTarget, options: TargetOptions): CheckedTarget {
  const { fileName } = loaded;
  const prepared = prepareTarget(loaded, options);
  const skipped = prepared.warnings.filter(({ code }) => code === "skipped-block");
  tellDiagnostics(
    "warning",
    prepared.warnings.filter((warning) => !skipped.includes(warning)),
    fileName,
  );
  tellDiagnostics("error", skipped, fileName);
  if (prepared.ok) return { ...prepared.value, skipped };
  tellDiagnostics("error", prepared.errors, fileName);
  throw new UnreadableModel(prepared.errors, `The model has ${count(countListed(prepared.errors), "error")}.`);
}
