// Exactly the names that docs/library.md lists.

export type { Finding } from "./checks/finding.ts";
export { type PreparedModel, prepareModel } from "./ingest/prepare-model.ts";
export {
  checkModel,
  checkScenarios,
  compareModels,
  deriveTests,
  findInModel,
  makeReport,
  makeTable,
  reach,
  sequenceView,
  simulate,
  timelineView,
  traceRequirements,
} from "./library.ts";
export type {
  FlowViewData,
  SequenceViewData,
  StateViewData,
  SystemViewData,
  TimelineViewData,
} from "./records/views.ts";
export { drawView } from "./render/draw-view.ts";
export { toMermaid } from "./render/write-view.ts";
export { hasFailed } from "./review/check/check-model.ts";
export { readWaivers } from "./review/check/read-waivers.ts";
export { writeCheck } from "./review/check/write-check.ts";
export { writeDiff } from "./review/diff/write-diff.ts";
export { writeTable } from "./review/tables/write-table.ts";
export { writeTests } from "./review/tests/write-tests.ts";
export { shapeActionView } from "./views/action-view.ts";
export { buildPartTree } from "./views/part-tree.ts";
export { shapeStateView } from "./views/state-view.ts";
export { shapeSystemView } from "./views/system-view.ts";
export { walkModel } from "./walker/walk-model.ts";
