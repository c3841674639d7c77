import type { SourcePlace } from "../model/diagnostic.ts";
import { checkModel, hasFailed } from "../review/check/check-model.ts";
import { writeCheck, writeUnreadable } from "../review/check/write-check.ts";
import type { CheckFormat } from "../review/formats.ts";
import { VERSION } from "../service/package-info.ts";
import { openModel } from "../system/opened-model.ts";
import { CommandFailure, type ReadingError, UnreadableModel } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import { findWaivers, modelFile } from "./find-waivers.ts";
import { fileOf, type TargetOptions } from "./load-target.ts";
import { readTarget } from "./read-target.ts";
import { pathInRepository, shownPath } from "./shown-path.ts";
import { printText } from "./terminal.ts";

export interface CheckOptions extends TargetOptions, ExploreOptions {
  strict?: boolean;
  format: CheckFormat;
  waivers?: string;
}

export async function checkCommand(target: string, options: CheckOptions): Promise<void> {
  const { strict, format } = options;
  const isForGithub = format === "sarif" || format === "github";
  const placed = <T extends SourcePlace>(entries: T[]): T[] =>
    isForGithub ? entries.map((each) => ({ ...each, file: each.file && pathInRepository(each.file) })) : entries;
  /** The step that uploads a CI job's report fails on an empty one. */
  function reportFailure(thrown: unknown): never {
    if (!(thrown instanceof CommandFailure)) throw thrown;
    const file = shownPath(fileOf(target) ?? `${target.replace(/:[^:]*$/, "").replaceAll(".", "/")}.py`);
    const causes: readonly ReadingError[] =
      thrown instanceof UnreadableModel
        ? thrown.errors
        : [{ code: "unreadable-model", message: thrown.message, path: "" }];
    const errors = causes.map((each) => ({ ...each, file: each.file ?? file }));
    printReport(writeUnreadable(target, placed(errors), format, VERSION), format);
    throw thrown;
  }
  const checked = await readTarget(target, options).catch(reportFailure);
  const file = modelFile(target, checked);
  const waivers = await findWaivers(options.waivers, target, checked).catch(reportFailure);
  const result = await exploring(options, (limits) =>
    checkModel(openModel(checked, limits), { file, waivers, errors: checked.skipped }),
  );
  const { findings, unusedWaivers, errors } = result;
  const problems = { findings: placed(findings), unusedWaivers: placed(unusedWaivers), errors: placed(errors) };
  printReport(writeCheck({ ...result, ...problems }, format, { strict, version: VERSION }), format);
  if (hasFailed(result, strict)) throw new CommandFailure("model", "");
}

/** Workflow commands are printed as they are. Their writer has made text of the names in them. */
function printReport(report: string, format: CheckFormat): void {
  if (format === "github") process.stdout.write(report);
  else printText(report, format);
}
