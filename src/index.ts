export type { Finding } from "./checks/finding.ts";
export type { InputFormat } from "./formats/format.ts";
export { type PreparedModel, type PrepareOptions, prepareModel } from "./ingest/prepare-model.ts";
export type { Job, JobStatus } from "./jobs/job.ts";
export {
  checkModel,
  checkScenarios,
  compareModels,
  deriveTests,
  findInModel,
  makeReport,
  makeTable,
  type PartOptions as RunOptions,
  type ReportOptions,
  reach,
  sequenceView,
  simulate,
  traceRequirements,
} from "./library.ts";
export { type Bundle, bundleSchema, type PartInstance, type TypeDefinition } from "./model/bundle.ts";
export type { Checked, ListedDiagnostic as Problem } from "./model/diagnostic.ts";
export type { ControlNodeType } from "./model/flow-graph.ts";
export { DEFAULT_LIMITS, type Limits } from "./model/limits.ts";
export type {
  ActionRecord,
  BehaviorRecords,
  ControlNodeRecord,
  ItemFlowRecord,
  StateRecord,
  SuccessionRecord,
  TransitionRecord,
} from "./records/behavior-records.ts";
export type { Change, Changes } from "./records/change.ts";
export type { Layout } from "./records/layout.ts";
export type { Outline, PartOutline } from "./records/outline.ts";
export type {
  ActionData,
  ControlNodeData,
  FlowViewData,
  ItemFlowData,
  Provenance,
  SequenceViewData,
  StateData,
  StateViewData,
  SuccessionData,
  SystemViewData,
  TransitionData,
  View,
} from "./records/views.ts";
export { drawView } from "./render/draw-view.ts";
export { sequenceMermaid } from "./render/sequence-mermaid.ts";
export { sequenceSvg } from "./render/sequence-svg.ts";
export { toDot, toMermaid } from "./render/write-view.ts";
export { type CheckResult, hasFailed, type PlacedFinding } from "./review/check/check-model.ts";
export { readWaivers, type Waiver } from "./review/check/read-waivers.ts";
export { writeCheck } from "./review/check/write-check.ts";
export type { Comparison } from "./review/diff/compare-models.ts";
export type { Difference, ModelDiff } from "./review/diff/model-diff.ts";
export { writeDiff } from "./review/diff/write-diff.ts";
export type { TracedRequirement } from "./review/requirements.ts";
export type { Table } from "./review/tables/table.ts";
export { writeTable } from "./review/tables/write-table.ts";
export type { DerivedTests } from "./review/tests/derive-tests.ts";
export { writeTests } from "./review/tests/write-tests.ts";
export type { Verdict } from "./review/verdicts.ts";
export { type Replay, type ReplayRequest, replay } from "./statechart/replay.ts";
export type { Run, RunStep } from "./system/running/run.ts";
export type { Simulation, TraceEntry } from "./system/running/simulate.ts";
export type { ScenarioVerdict } from "./system/scenarios/list-scenarios.ts";
export type { ExploreLimits } from "./system/search/limits.ts";
export type { ReachAnswer, ReachRequest } from "./system/search/reach.ts";
export { type ActionViewRequest, shapeActionView } from "./views/action-view.ts";
export { buildPartTree, type PartTree } from "./views/part-tree.ts";
export { shapeStateView } from "./views/state-view.ts";
export { shapeSystemView } from "./views/system-view.ts";
export type { OutlinedModel } from "./walker/outline-model.ts";
export { type WalkedModel, walkBundle, walkModel } from "./walker/walk-bundle.ts";
