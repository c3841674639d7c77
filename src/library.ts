import { findInModel as findInOpened } from "./checks/find-in-model.ts";
import type { Finding } from "./checks/finding.ts";
import type { PreparedModel } from "./ingest/prepare-model.ts";
import type { SequenceViewData, TimelineViewData } from "./records/views.ts";
import { drawView } from "./render/draw-view.ts";
import { assess } from "./review/assess.ts";
import { type CheckModelOptions, type CheckResult, checkModel as checkOpened } from "./review/check/check-model.ts";
import { type Comparison, compareModels as compareOpened } from "./review/diff/compare-models.ts";
import type { TableKind } from "./review/formats.ts";
import { type ReportOptions as WriteReportOptions, writeReport } from "./review/report/write-report.ts";
import type { TracedRequirement } from "./review/requirements.ts";
import { tableOf } from "./review/tables/make-table.ts";
import type { Table } from "./review/tables/table.ts";
import { type DerivedTests, deriveTests as deriveOpened } from "./review/tests/derive-tests.ts";
import { type OpenedModel, openModel, partNamed } from "./system/opened-model.ts";
import { isRuleSubject, type RunSubject, runViewOf, scenariosOf } from "./system/run-views.ts";
import { runSchema } from "./system/running/run.ts";
import {
  type Simulation,
  type SimulationRequest,
  simulate as simulateSystem,
  simulationRequestSchema,
} from "./system/running/simulate.ts";
import { type ScenarioVerdict, verdictOn } from "./system/scenarios/list-scenarios.ts";
import type { ExploreLimits } from "./system/search/limits.ts";
import { type ReachAnswer, type ReachRequest, reach as reachInOpened } from "./system/search/reach.ts";
import type { Found } from "./views/find-part.ts";

// Each function opens a model that `prepareModel` has read, and asks it what its route or command asks.

export interface PartOptions {
  /** The id or path of a part, which is taken with all below it. By default, the root. */
  viewId?: string;
}

export interface ReviewOptions {
  limits?: Partial<ExploreLimits>;
}

function openPart(read: PreparedModel, { viewId }: PartOptions, limits?: Partial<ExploreLimits>): Found<OpenedModel> {
  const model = openModel(read, limits);
  return { model, part: partNamed(model, viewId) };
}

export function findInModel(read: PreparedModel, limits?: Partial<ExploreLimits>): Finding[] {
  return findInOpened(openModel(read, limits)).findings;
}

export function simulate(read: PreparedModel, run: SimulationRequest, options: PartOptions = {}): Simulation {
  const { model, part } = openPart(read, options);
  return simulateSystem(model.system(part), simulationRequestSchema.parse(run));
}

export function reach(
  read: PreparedModel,
  request: ReachRequest,
  { viewId, ...limits }: PartOptions & Partial<ExploreLimits> = {},
): ReachAnswer {
  const { model, part } = openPart(read, { viewId }, limits);
  return reachInOpened(model, part, request, model.limits);
}

export function checkScenarios(read: PreparedModel, options: PartOptions = {}): ScenarioVerdict[] {
  return scenariosOf(openPart(read, options)).map(verdictOn);
}

function checkedSubject(subject: RunSubject): RunSubject {
  return typeof subject === "string" || isRuleSubject(subject) ? subject : runSchema.parse(subject);
}

/** Of the scenario with this name, of the run that breaks `{rule}`, or of this run. */
export function sequenceView(
  read: PreparedModel,
  subject: RunSubject,
  options: PartOptions & ReviewOptions = {},
): SequenceViewData {
  return runViewOf("sequence", openPart(read, options, options.limits), checkedSubject(subject));
}

/** Of the same subjects as a sequence view. */
export function timelineView(
  read: PreparedModel,
  subject: RunSubject,
  options: PartOptions & ReviewOptions = {},
): TimelineViewData {
  return runViewOf("timeline", openPart(read, options, options.limits), checkedSubject(subject));
}

export function checkModel(read: PreparedModel, options: ReviewOptions & CheckModelOptions = {}): CheckResult {
  return checkOpened(openModel(read, options.limits), options);
}

/** Without `before`, all of the model is new. */
export function compareModels(
  before: PreparedModel | undefined,
  after: PreparedModel,
  { limits }: ReviewOptions = {},
): Comparison {
  return compareOpened(before && openModel(before, limits), openModel(after, limits));
}

export function traceRequirements(read: PreparedModel, { limits }: ReviewOptions = {}): TracedRequirement[] {
  return assess(openModel(read, limits)).requirements;
}

export interface TableOptions extends PartOptions, ReviewOptions {
  /** Levels of parts below the part. By default, all. */
  depth?: number;
}

export function makeTable(read: PreparedModel, kind: TableKind, options: TableOptions = {}): Table {
  const { model, part } = openPart(read, options, options.limits);
  return tableOf(model, kind, part, options.depth);
}

export function deriveTests(read: PreparedModel, { limits }: ReviewOptions = {}): DerivedTests {
  return deriveOpened(openModel(read, limits));
}

export interface ReportOptions
  extends ReviewOptions,
    CheckModelOptions,
    Partial<Omit<WriteReportOptions, "comparison">> {
  /** An earlier version, since which changes are marked. `base` is what the report calls it. */
  before?: PreparedModel;
}

/** One HTML file. Pictures are laid out on the caller's thread, unless `layOut` does it elsewhere. */
export async function makeReport(read: PreparedModel, options: ReportOptions = {}): Promise<string> {
  const { before, limits, layOut = (json) => drawView(JSON.parse(json), "layout") } = options;
  const model = openModel(read, limits);
  const comparison = before && compareOpened(openModel(before, limits), model);
  const check = checkOpened(model, options, comparison?.after);
  return (await writeReport(check, { ...options, layOut, comparison })).html;
}
