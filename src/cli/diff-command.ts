import { compareModels } from "../review/diff/compare-models.ts";
import { writeDiff } from "../review/diff/write-diff.ts";
import type { DiffFormat } from "../review/formats.ts";
import { openModel } from "../system/opened-model.ts";
import type { CheckedTarget } from "./check-target.ts";
import { CommandFailure } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import type { TargetOptions } from "./load-target.ts";
import { readWithBase } from "./read-base.ts";
import { readTarget } from "./read-target.ts";
import { printText } from "./terminal.ts";

export interface DiffOptions extends TargetOptions, ExploreOptions {
  format: DiffFormat;
  base?: string;
}

export async function diffCommand(target: string, newer: string | undefined, options: DiffOptions): Promise<void> {
  const { format } = options;
  const [before, after] = await readVersions(target, newer, options);
  const comparison = await exploring(options, (limits) =>
    compareModels(before && openModel(before, limits), openModel(after, limits)),
  );
  printText(writeDiff(comparison, format));
  // What was left out of one version would pass for a change, or hide one.
  if (after.skipped.length > 0) throw new CommandFailure("model", "");
}

async function readVersions(
  target: string,
  newer: string | undefined,
  options: DiffOptions,
): Promise<[CheckedTarget | undefined, CheckedTarget]> {
  const { base } = options;
  if (newer !== undefined && base === undefined)
    return Promise.all([readTarget(target, options), readTarget(newer, { ...options, loading: undefined })]);
  if (newer !== undefined || base === undefined)
    throw new CommandFailure("usage", "Give either two versions, as in `diff OLD NEW`, or one and --base GIT_REF.");
  return readWithBase(target, base, options);
}
