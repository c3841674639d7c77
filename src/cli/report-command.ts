import { count } from "../model/count.ts";
import { checkModel } from "../review/check/check-model.ts";
import { compareModels } from "../review/diff/compare-models.ts";
import { writeReport } from "../review/report/write-report.ts";
import type { LayoutPool } from "../service/threads/layout-pool.ts";
import { openModel } from "../system/opened-model.ts";
import { type BaseOptions, readBase, tellIfNew } from "./base/read-base.ts";
import { CommandFailure } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import { findWaivers, modelFile } from "./find-waivers.ts";
import { readTarget } from "./read-target.ts";
import { printText, tell } from "./terminal.ts";

export interface ReportOptions extends BaseOptions, ExploreOptions {
  waivers?: string;
  maxPictures: number;
}

export async function reportCommand(target: string, options: ReportOptions, pool: LayoutPool): Promise<void> {
  const { base, maxPictures } = options;
  const after = await readTarget(target, options);
  const old = base === undefined ? undefined : await readBase(target, base, options);
  if (old && base !== undefined) tellIfNew(old, target, base);
  const file = modelFile(target, after);
  const waivers = await findWaivers(options.waivers, target, after);
  const { check, comparison } = await exploring(options, (limits) => {
    const model = openModel(after, limits);
    const comparison = old && compareModels(old.before && openModel(old.before, limits), model, old.caveats);
    return { comparison, check: checkModel(model, { file, waivers, errors: after.skipped }, comparison?.after) };
  });
  const layOut = (json: string): Promise<string> => pool.layOut(json, "layout");
  const { html, picturesLeftOut } = await writeReport(check, { layOut, comparison, base, maxPictures });
  printText(html, "html");
  if (picturesLeftOut > 0) tell(`warning: Left out: ${count(picturesLeftOut, "diagram")}. --max-pictures allows more.`);
  if (after.skipped.length > 0) throw new CommandFailure("model", "");
}
