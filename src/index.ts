export { findInModel } from "./findings/find-in-model.ts";
export { toDot, toMermaid } from "./pictures/painter.ts";
export { type PreparedModel, type PrepareOptions, prepareModel } from "./pipeline/prepare-model.ts";
export type {
  ActionRecord,
  BehaviorRecords,
  ControlNodeRecord,
  ControlNodeType,
  ItemFlowRecord,
  StateRecord,
  SuccessionRecord,
  TransitionRecord,
} from "./records/behavior-records.ts";
export { type Bundle, bundleSchema, type PartInstance, type TypeDefinition } from "./records/bundle.ts";
export type { Change } from "./records/change.ts";
export type { Finding } from "./records/finding.ts";
export type { Changes, Job, JobStatus } from "./records/job.ts";
export { DEFAULT_LIMITS, type Limits } from "./records/limits.ts";
export type { Outline, PartOutline } from "./records/outline.ts";
export type { Checked, Problem } from "./records/problem.ts";
export type {
  ActionData,
  ControlNodeData,
  FlowViewData,
  ItemFlowData,
  Provenance,
  StateData,
  StateViewData,
  SuccessionData,
  TransitionData,
} from "./records/views.ts";
export { type Replay, type ReplayRequest, replay } from "./replay/replay.ts";
export { type ActionViewRequest, shapeActionView } from "./views/action-view.ts";
export { buildPartTree, type PartTree } from "./views/part-tree.ts";
export { shapeStateView } from "./views/state-view.ts";
export type { OutlinedModel } from "./walker/outline-model.ts";
export { type WalkedModel, walkBundle, walkModel } from "./walker/walk-bundle.ts";
