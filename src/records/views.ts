import * as z from "zod";
import { STATE_KINDS, TRANSITION_KINDS, TRANSITION_ORIGINS } from "../model/bundle.ts";
import { CONTROL_NODE_TYPES } from "../model/flow-graph.ts";
import { VALUE_KINDS, valueSchema } from "../model/values.ts";
import { changeTypeSchema } from "./change.ts";

// Both are null where the view shows what another writer stored, which has no revision.
const provenance = { model: z.string().nullable(), revision: z.int().nullable(), compared_with: z.int().optional() };

// `change` is there only in a comparison, on what has changed. An updated element has its former self in `before`.
const element = {
  id: z.string(),
  change: changeTypeSchema.optional(),
  before: z.record(z.string(), z.unknown()).optional(),
};

const sets = z
  .array(z.string())
  .optional()
  .describe(
    "What its actions set, as the lines of a picture: their assignments, or one line that names the variables.",
  );

const parentPart = z.string().describe("The name of the part that it belongs to.");
const inferred = z.literal(true).optional().describe("The flow is declared, but no known action sends the item.");

const variableSchema = z.object({
  ...element,
  name: z.string(),
  parent_part: parentPart,
  parent_part_id: z.string(),
  type: z.enum(VALUE_KINDS).optional(),
  initial: valueSchema.optional().describe("The part's own value, or else its type's."),
  range: z.array(z.number()).optional(),
  values: z.array(valueSchema).optional(),
  unit: z.string().optional(),
  external: z.literal(true).optional(),
  doc: z.string().optional(),
});

const stateSchema = z.object({
  ...element,
  name: z.string(),
  state_type: z.string(),
  kind: z.enum(STATE_KINDS),
  parent_state: z.string().nullable().describe("The id of the state around it."),
  parent_part: parentPart,
  parent_part_id: z.string(),
  is_initial: z.boolean(),
  is_parallel: z.boolean(),
  entry_action: z.string().nullable(),
  exit_action: z.string().nullable(),
  do_action: z.string().nullable(),
  doc: z.string().nullable(),
  is_deep: z.literal(true).optional().describe("It is deep history."),
  initial_arrows: z
    .array(
      z.object({ parent_state: z.string().nullable(), label: z.string(), guard: z.string(), effect: z.string(), sets }),
    )
    .optional()
    .describe(
      "Its initial transitions, where one has a label or starts further out. Each starts inside its `parent_state`, or at the top if that is null.",
    ),
  entry_sets: sets,
  exit_sets: sets,
});

const transitionSchema = z.object({
  ...element,
  source: z.string(),
  target: z.string(),
  trigger: z.string(),
  trigger_text: z
    .string()
    .optional()
    .describe(
      "The trigger as a picture has it, where that differs: `timeout after 5 s`, `tick every 1 s`, `jam (fault)`.",
    ),
  guard: z.string(),
  effect: z.string(),
  priority: z.int().optional(),
  origin: z.enum(TRANSITION_ORIGINS).optional(),
  kind: z.enum(TRANSITION_KINDS).optional().describe("A targetless transition has its source as `target`."),
  events: z
    .array(z.string())
    .optional()
    .describe("Its events, if there are several. `trigger` joins them with commas."),
  effects: z
    .array(z.string())
    .optional()
    .describe("Its effects, if there are several. `effect` joins them with commas."),
  targets: z
    .array(z.string())
    .optional()
    .describe("The ids of all its targets, if there are several. The view has one transition for each."),
  condition: z
    .string()
    .optional()
    .describe("What its guard tests, if `guard` is `<inline>`. Any other `if` is the `guard` itself."),
  sets,
});

export const stateViewSchema = z.object({
  part: z.object({ id: z.string(), name: z.string() }),
  ...provenance,
  states: z.array(stateSchema),
  transitions: z.array(transitionSchema),
  variables: z.array(variableSchema).optional(),
});

const flowNode = {
  ...element,
  name: z.string(),
  parent_action: z.string().optional().describe("The id of the action around it."),
  parent_part: parentPart,
  parent_part_id: z.string(),
  doc: z.string().optional(),
};

const actionSchema = z.object({
  ...flowNode,
  action_type: z.string(),
  input_params: z.string().optional(),
  output_params: z.string().optional(),
  effect_only: z.literal(true).optional().describe("It is an effect or a listed entry or exit action, and in no flow."),
  raises: z.array(z.string()).optional().describe("The events that it raises in its own machine."),
  do: z
    .string()
    .optional()
    .describe("Its statements, as written. An SCXML or XState machine has them only if it has variables."),
  sets,
  stand_in: z
    .literal(true)
    .optional()
    .describe("No action sends or takes the item, so this one, of `action_type` `send` or `accept`, stands for it."),
  external: z.literal(true).optional().describe("It is the far end of an item flow, outside what was asked for."),
});

const controlNodeSchema = z.object({ ...flowNode, node_type: z.enum(CONTROL_NODE_TYPES) });

const successionSchema = z.object({
  ...element,
  source: z.string(),
  target: z.string(),
  guard: z.string().optional(),
  label: z.string().optional(),
});

const itemFlowSchema = z.object({
  ...element,
  source: z.string(),
  target: z.string(),
  source_path: z.string(),
  target_path: z.string(),
  item_kind: z.string(),
  inferred,
});

export const flowViewSchema = z.object({
  root: z.object({ id: z.string(), name: z.string(), type: z.enum(["action", "part"]) }),
  ...provenance,
  actions: z.array(actionSchema),
  control_nodes: z.array(controlNodeSchema),
  successions: z.array(successionSchema),
  item_flows: z.array(itemFlowSchema),
  variables: z.array(variableSchema).optional(),
});

const systemPartSchema = z.object({
  ...element,
  name: z.string(),
  path: z.string(),
  type: z.string(),
  parent_id: z.string().nullable().describe("Null for the view's own part, and for one outside it."),
  parts_inside: z.int().describe("How many parts it holds, at any depth."),
  external: z.literal(true).optional().describe("It is outside the view's part, and exchanges items with it."),
});

const portSchema = z.object({ ...element, name: z.string(), part_id: z.string() });

const systemFlowSchema = z.object({
  ...element,
  source: z
    .string()
    .describe(
      "A part's id. A flow that ends deeper than the view goes is shown at the part around its end, with no port.",
    ),
  target: z.string(),
  source_port: z.string().optional(),
  target_port: z.string().optional(),
  item_kind: z.string(),
  inferred,
});

export const systemViewSchema = z.object({
  part: z.object({ id: z.string(), name: z.string() }),
  ...provenance,
  parts: z.array(systemPartSchema),
  ports: z.array(portSchema),
  flows: z.array(systemFlowSchema),
});

const stateNames = z.array(z.string());
const valuesByName = z.record(z.string(), valueSchema);

/** Counts the run's steps from 1. The start has 0. */
const step = z.int();
const seconds = z
  .number()
  .optional()
  .describe("In seconds from the start. Only where the parts have timers, or the run waits.");

/** An event that a part is offered, or an item that arrives. */
const runEventSchema = z.object({
  name: z.string(),
  kind: z.enum(["input", "item"]),
  outcome: z.enum(["fired", "no_match", "guard_failed", "raised"]),
  /** What it carries: its fields, or one value. */
  data: z.union([valueSchema, valuesByName]).optional(),
  timer: z.string().optional().describe("The timer that has brought it, such as `after 5 s` or `tick every 1 s`."),
  when: z.string().optional().describe("In place of an event: the watched guard that has come to hold."),
  fault: z.literal(true).optional(),
});

const runMarkSchema = z.object({
  kind: z
    .enum(["window", "deadline", "loop", "skip", "wait"])
    .describe(
      "A rule's window opens; its deadline passes; all that follows repeats for ever; timers fire that are not listed; or only time has passed.",
    ),
  text: z.string(),
});

const runViewHeadSchema = z.object({
  part: z.object({ id: z.string(), name: z.string() }),
  model: provenance.model,
  revision: provenance.revision,
  name: z.string(),
  verdict: z.enum(["passed", "failed", "unknown"]),
  loop_step: step.optional().describe("The step from which the run repeats for ever."),
  window: z
    .object({ from: z.number(), to: z.number().optional() })
    .optional()
    .describe("When the rule's trigger has held, and when its deadline was, in seconds."),
});

const messageSchema = runEventSchema.extend({
  id: z.string(),
  step,
  time: seconds,
  /** Lifelines. An input has no source, unless a part has made its `when` hold. An item that leaves the part has no target. */
  source: z.string().nullable(),
  target: z.string().nullable(),
  /** The target's innermost states, before and after. */
  from: stateNames,
  to: stateNames,
  effect: z.string(),
  /** The external variables that its step sets, on the step's first message. */
  set: valuesByName.optional(),
  /** The variables that it changes, with their new values. */
  values: valuesByName.optional(),
});

/** `after` is the id of the message that a mark or the failure follows. */
export const sequenceViewSchema = runViewHeadSchema.extend({
  lifelines: z.array(z.object({ id: z.string(), name: z.string(), path: z.string(), initial: stateNames })),
  messages: z.array(messageSchema),
  marks: z.array(runMarkSchema.extend({ step, time: seconds, after: z.string().nullable() })).optional(),
  failure: z.object({ message: z.string(), lifeline: z.string().nullable(), after: z.string().nullable() }).optional(),
});

const moment = z.int().describe("An index into `moments`.");

const laneSchema = z.object({
  kind: z.enum(["part", "variable"]),
  name: z.string().describe("The part's path, or the variable's."),
  part_id: z.string(),
  unit: z.string().optional(),
  spans: z
    .array(
      z.object({
        moment,
        states: stateNames.optional(),
        value: valueSchema.optional().describe("Absent where it is not known."),
        changes: z.int().optional().describe("How often the lane changes here, in firings that are not listed."),
      }),
    )
    .describe("Each lasts until the next."),
  events: z.array(runEventSchema.extend({ moment })),
});

export const timelineViewSchema = runViewHeadSchema.extend({
  moments: z.array(z.object({ step, time: seconds })).describe("In the order of the run. Several can have one time."),
  lanes: z.array(laneSchema),
  marks: z.array(runMarkSchema.extend({ moment })),
  failure: z.object({ message: z.string() }).optional(),
});

export type RunEvent = z.infer<typeof runEventSchema>;
export type RunMark = z.infer<typeof runMarkSchema>;
export type RunViewHead = z.infer<typeof runViewHeadSchema>;
export type TimelineLane = z.infer<typeof laneSchema>;
export type TimelineViewData = z.infer<typeof timelineViewSchema>;
export type RunViews = { sequence: SequenceViewData; timeline: TimelineViewData };
export type RunViewKind = keyof RunViews;
export type RunView = RunViews[RunViewKind];
export type SequenceMessage = z.infer<typeof messageSchema>;
export type SequenceViewData = z.infer<typeof sequenceViewSchema>;
export type VariableData = z.infer<typeof variableSchema>;
export type StateData = z.infer<typeof stateSchema>;
export type TransitionData = z.infer<typeof transitionSchema>;
export type StateViewData = z.infer<typeof stateViewSchema>;
export type ActionData = z.infer<typeof actionSchema>;
export type ControlNodeData = z.infer<typeof controlNodeSchema>;
export type SuccessionData = z.infer<typeof successionSchema>;
export type ItemFlowData = z.infer<typeof itemFlowSchema>;
export type FlowViewData = z.infer<typeof flowViewSchema>;
export type SystemPartData = z.infer<typeof systemPartSchema>;
export type PortData = z.infer<typeof portSchema>;
export type SystemFlowData = z.infer<typeof systemFlowSchema>;
export type SystemViewData = z.infer<typeof systemViewSchema>;
export type View = StateViewData | FlowViewData | SystemViewData;

/** The model and revision that a view shows. */
export type Provenance = Pick<StateViewData, "model" | "revision">;
