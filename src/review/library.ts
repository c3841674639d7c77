import { drawView } from "../render/draw-view.ts";
import { assess } from "./assess.ts";
import { type CheckModelOptions, type CheckResult, checkModel as checkOpened } from "./check/check-model.ts";
import { type Comparison, compareModels as compareOpened } from "./diff/compare-models.ts";
import type { TableKind } from "./formats.ts";
import { openReview, partNamed, type ReviewableModel, type ReviewOptions } from "./open-review.ts";
import { type ReportOptions as WriteReportOptions, writeReport } from "./report/write-report.ts";
import type { TracedRequirement } from "./requirements.ts";
import { tableOf } from "./tables/make-table.ts";
import type { Table } from "./tables/table.ts";
import { type DerivedTests, deriveTests as deriveOpened } from "./tests/derive-tests.ts";

// The library's way to review a model that `prepareModel` has read. Each function gives what its command prints.

export function checkModel(model: ReviewableModel, options: ReviewOptions & CheckModelOptions = {}): CheckResult {
  return checkOpened(openReview(model, options), options);
}

/** Without `before`, all of the model is new. */
export function compareModels(
  before: ReviewableModel | undefined,
  after: ReviewableModel,
  options: ReviewOptions = {},
): Comparison {
  return compareOpened(before && openReview(before, options), openReview(after, options));
}

export function traceRequirements(model: ReviewableModel, options: ReviewOptions = {}): TracedRequirement[] {
  return assess(openReview(model, options)).requirements;
}

export interface TableOptions extends ReviewOptions {
  /** The id or path of a part. By default, the root. */
  viewId?: string;
  /** Levels of parts below it. By default, all. */
  depth?: number;
}

export function makeTable(model: ReviewableModel, kind: TableKind, options: TableOptions = {}): Table {
  const opened = openReview(model, options);
  return tableOf(opened, kind, partNamed(opened, options.viewId), options.depth);
}

export function deriveTests(model: ReviewableModel, options: ReviewOptions = {}): DerivedTests {
  return deriveOpened(openReview(model, options));
}

export interface ReportOptions
  extends ReviewOptions,
    CheckModelOptions,
    Partial<Omit<WriteReportOptions, "comparison">> {
  /** An earlier version, since which changes are marked. `base` is what the report calls it. */
  before?: ReviewableModel;
}

/** One HTML file. Pictures are laid out on the caller's thread, unless `layOut` does it elsewhere. */
export async function makeReport(model: ReviewableModel, options: ReportOptions = {}): Promise<string> {
  const { before, layOut = (json) => drawView(JSON.parse(json)) } = options;
  const opened = openReview(model, options);
  const comparison = before && compareOpened(openReview(before, options), opened);
  const check = checkOpened(opened, options, comparison?.after);
  return (await writeReport(check, { ...options, layOut, comparison })).html;
}
