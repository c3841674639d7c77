import { checkModel, hasFailed } from "../review/check/check-model.ts";
import { writeCheck } from "../review/check/write-check.ts";
import type { CheckFormat } from "../review/formats.ts";
import { VERSION } from "../service/package-info.ts";
import { openModel } from "../system/opened-model.ts";
import { CommandFailure } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import { findWaivers, modelFile } from "./find-waivers.ts";
import type { TargetOptions } from "./load-target.ts";
import { readTarget } from "./read-target.ts";
import { printText } from "./terminal.ts";

export interface CheckOptions extends TargetOptions, ExploreOptions {
  strict?: boolean;
  format: CheckFormat;
  waivers?: string;
}

export async function checkCommand(target: string, options: CheckOptions): Promise<void> {
  const { strict, format } = options;
  const checked = await readTarget(target, options);
  const file = modelFile(target, checked);
  const waivers = await findWaivers(options.waivers, file);
  const result = await exploring(options, (limits) =>
    checkModel(openModel(checked, limits), { file, waivers, errors: checked.skipped }),
  );
  printText(writeCheck(result, format, { strict, version: VERSION }));
  if (hasFailed(result, strict)) throw new CommandFailure("model", "");
}
