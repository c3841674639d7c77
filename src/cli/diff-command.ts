import { existsSync } from "node:fs";
import { describePlace } from "../review/check/check-model.ts";
import { compareModels, compareWithNothing } from "../review/diff/compare-models.ts";
import { unreadableMarkdown } from "../review/diff/diff-markdown.ts";
import { writeDiff } from "../review/diff/write-diff.ts";
import type { DiffFormat } from "../review/formats.ts";
import { openModel } from "../system/opened-model.ts";
import { type Base, type BaseOptions, readBase, tellIfNew } from "./base/read-base.ts";
import type { CheckedTarget } from "./check-target.ts";
import { CommandFailure, MissingModel, UnreadableModel } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import { fileOf } from "./load-target.ts";
import { readTarget } from "./read-target.ts";
import { printText, tell } from "./terminal.ts";

export interface DiffOptions extends BaseOptions, ExploreOptions {
  format: DiffFormat;
}

type Versions = (Base & { after: CheckedTarget }) | (Required<Base> & { after?: undefined });

export async function diffCommand(target: string, newer: string | undefined, options: DiffOptions): Promise<void> {
  const { format } = options;
  const { before, after, caveats } = await readVersions(target, newer, options);
  const comparison = await exploring(options, (limits) =>
    after
      ? compareModels(before && openModel(before, limits), openModel(after, limits), caveats)
      : compareWithNothing(openModel(before, limits)),
  );
  printText(writeDiff(comparison, format));
  // What was left out of one version would pass for a change, or hide one.
  if (after?.skipped.length) throw new CommandFailure("model", "");
}

async function readVersions(target: string, newer: string | undefined, options: DiffOptions): Promise<Versions> {
  const { base } = options;
  if (newer !== undefined && base === undefined) {
    const reading = [readTarget(target, options), readTarget(newer, { ...options, loading: undefined })] as const;
    const [before, after] = await Promise.all(reading);
    return { before, after, caveats: [] };
  }
  if (newer !== undefined || base === undefined)
    throw new CommandFailure("usage", "Give either two versions, as in `diff OLD NEW`, or one and --base GIT_REF.");
  try {
    const after = await readTarget(target, options);
    const old = await readBase(target, base, options);
    tellIfNew(old, target, base);
    return { ...old, after };
  } catch (thrown) {
    const isGone = thrown instanceof MissingModel || !existsSync(fileOf(target) ?? ".");
    const { before } = isGone ? await readBase(target, base, options) : {};
    if (before) {
      tell(`warning: The working tree does not have ${target}, so all of it counts as removed.`);
      return { before, caveats: [] };
    }
    if (thrown instanceof UnreadableModel && options.format === "markdown") {
      const lines = thrown.errors.map((each) => `${describePlace({ file: target, ...each })}: ${each.message}`);
      printText(unreadableMarkdown(target, lines));
    }
    throw thrown;
  }
}
