import { printableLines } from "../model/printable.ts";
import type { TestsFormat } from "../review/formats.ts";
import { deriveTests } from "../review/tests/derive-tests.ts";
import { describeCoverage } from "../review/tests/describe-tests.ts";
import { writeTests } from "../review/tests/write-tests.ts";
import { openModel } from "../system/opened-model.ts";
import { CommandFailure } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import { fileOf, isPython, type TargetOptions } from "./load-target.ts";
import { readTarget } from "./read-target.ts";
import { valuesAsJson } from "./run-exporter.ts";
import { shownPath } from "./shown-path.ts";
import { printText, tell } from "./terminal.ts";

export interface TestsOptions extends TargetOptions, ExploreOptions {
  format: TestsFormat;
}

export async function testsCommand(target: string, options: TestsOptions): Promise<void> {
  const { format } = options;
  const checked = await readTarget(target, options);
  const tests = await exploring(options, (limits) => deriveTests(openModel(checked, limits)));
  const values = options.values === undefined ? undefined : JSON.parse(await valuesAsJson(options.values));
  printText(writeTests(tests, format, { target: isPython(target) ? portable(target) : undefined, values }));
  if (format !== "text") tell(printableLines(describeCoverage(tests)).trimEnd());
  if (tests.undecided.length + checked.skipped.length > 0) throw new CommandFailure("model", "");
}

/** The tests are committed, so they name the file from the working folder on. */
function portable(target: string): string {
  const file = fileOf(target);
  return file === undefined ? target : shownPath(file) + target.slice(file.length);
}
