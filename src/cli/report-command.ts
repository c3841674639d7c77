import { count } from "../model/count.ts";
import type { StateViewData } from "../records/views.ts";
import { DEFAULT_PICTURE_LIMITS } from "../render/picture-formats.ts";
import { checkModel } from "../review/check/check-model.ts";
import { compareModels } from "../review/diff/compare-models.ts";
import { openReview } from "../review/open-review.ts";
import { type Report, writeReport } from "../review/report/write-report.ts";
import { createLayoutPool, type LayoutPool } from "../service/threads/layout-pool.ts";
import { CommandFailure } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import { findWaivers, modelFile } from "./find-waivers.ts";
import type { TargetOptions } from "./load-target.ts";
import { readWithBase } from "./read-base.ts";
import { readTarget } from "./read-target.ts";
import { tell } from "./terminal.ts";

export interface ReportOptions extends TargetOptions, ExploreOptions {
  base?: string;
  waivers?: string;
  maxPictures: number;
}

const NO_STATES: StateViewData = {
  part: { id: "", name: "" },
  model: null,
  revision: null,
  states: [],
  transitions: [],
};

export async function reportCommand(target: string, options: ReportOptions): Promise<void> {
  const pool = createLayoutPool(DEFAULT_PICTURE_LIMITS, (thrown) => tell(`warning: ${thrown.message}`));
  // The layout engine is slow to load, and can do so while the model is read. A failure shows at the first real picture.
  pool.layOut(JSON.stringify(NO_STATES), "svg").catch(() => {});
  const { html, picturesLeftOut, isWhole } = await report(target, options, pool).finally(pool.close);
  process.stdout.write(html);
  if (picturesLeftOut > 0) tell(`warning: Left out: ${count(picturesLeftOut, "diagram")}. --max-pictures allows more.`);
  if (!isWhole) throw new CommandFailure("model", "");
}

async function report(
  target: string,
  options: ReportOptions,
  pool: LayoutPool,
): Promise<Report & { isWhole: boolean }> {
  const { base, maxPictures } = options;
  const [before, after] =
    base === undefined ? [undefined, await readTarget(target, options)] : await readWithBase(target, base, options);
  const file = modelFile(target, after);
  const waivers = await findWaivers(options.waivers, file);
  const { check, comparison } = await exploring(options, (limits) => {
    const model = openReview(after, { limits });
    const comparison = base === undefined ? undefined : compareModels(before && openReview(before, { limits }), model);
    return { comparison, check: checkModel(model, { file, waivers, errors: after.skipped }, comparison?.after) };
  });
  const written = await writeReport(check, {
    layOut: (json) => pool.layOut(json, "svg"),
    comparison,
    base,
    maxPictures,
  });
  return { ...written, isWhole: after.skipped.length === 0 };
}
