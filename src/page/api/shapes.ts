// The page knows only the public API. These are the fields of it that the page reads.

export interface Diagnostic {
  code: string;
  message: string;
  path: string;
  file?: string;
  line?: number;
  column?: number;
}

export interface Problem {
  status: number;
  detail: string;
  code?: string;
  errors?: Diagnostic[];
  /** What `near`, `fold` or `unfold` names and the picture lacks. */
  element?: string;
}

export interface Model {
  name: string;
  root_id: string;
  revision: number;
  updated_at: string;
}

export interface Revision {
  revision: number;
  created_at: string;
}

export interface Part {
  id: string;
  name: string;
  label: string | null;
  path: string;
  model: string;
  parent_id: string | null;
  has_states: boolean;
  has_actions: boolean;
}

export interface Job {
  id: string;
  model: string;
  status: string;
  revision: number | null;
  changes: Record<string, number> | null;
  identical?: true;
  warnings: Diagnostic[];
  error: Diagnostic | null;
}

export type Fields = Record<string, unknown>;

/** A node or an edge of any view. */
export interface ViewElement extends Fields {
  id: string;
  name?: string;
  doc?: string | null;
  source?: string;
  target?: string;
  change?: string;
  before?: Fields;
}

export interface Finding {
  code: string;
  severity: string;
  message: string;
  part: string;
  part_id: string;
  element_id: string;
  name: string;
  view: string;
  steps?: Step[];
  steps_view_id?: string;
  loop_from?: number;
}

export interface Change {
  change: string;
  kind: string;
  element_id?: string;
  part: string;
  part_id: string;
  name: string;
  before: Fields | null;
  after: Fields | null;
}

export interface VerdictChange {
  kind: string;
  part: string;
  name: string;
  before: string | null;
  after: string | null;
}

export type StateChange = Pick<Finding, "part" | "part_id" | "element_id" | "name">;

export interface Diff {
  changes: Change[];
  findings: Record<"new" | "mended" | "no_longer_reported", Finding[]>;
  verdicts: VerdictChange[];
  states: Record<"now_reachable" | "now_unreachable", StateChange[]>;
  caveats: string[];
}

/** A rule or a scenario that fails a requirement. */
export interface Failure {
  requirement: string;
  kind: "rule" | "scenario";
  part_id: string;
  name: string;
}

export interface Table {
  columns: string[];
  rows: string[][];
  failures?: Failure[];
}

/** By part and by name. */
export type GuardValues = Record<string, Record<string, boolean>>;

export type Value = number | boolean | string | null;
/** By a variable's path, or by a field's name. */
export type Values = Record<string, Value>;

/** An external variable, or a field of an event. Data without fields has the empty name. */
export interface Settable {
  name: string;
  value: Value;
  type?: string;
  range?: number[];
  values?: Value[];
  unit?: string;
}

export interface Step {
  part?: string;
  event?: string;
  send?: string;
  port?: string;
  start?: object;
  wait?: string | number;
  guards?: GuardValues;
  data?: Value | Values;
  set?: Values;
}

export type TraceEntry =
  | { kind: "transition"; part: string; to: string[] }
  | { kind: "item"; item_kind: string; target: string | null; outcome: string };

export interface Input {
  step: Step;
  outcome: string;
  to: string[];
  fields?: Settable[];
}

export interface Timer {
  part: string;
  name: string;
  state?: string;
  /** In seconds. */
  opens_in: number;
  due_in: number | null;
  early?: Input;
}

export interface Guard {
  part: string;
  name: string;
  value: boolean;
}

export interface Simulation {
  start: { values?: Values; time?: number };
  steps: { outcome: string; trace: TraceEntry[]; values?: Values; time?: number }[];
  final: Record<string, string[]>;
  outlook: {
    state_ids: string[];
    transition_ids: string[];
    part_ids: string[];
    inputs: Input[];
    timers?: Timer[];
    next_wait?: string;
    guards: Guard[];
    variables?: Settable[];
    units?: Record<string, string>;
    broken_rules?: { part: string; name: string; step: number; message: string }[];
  };
  warnings?: Diagnostic[];
}

export interface Scenario {
  name: string;
  part: string;
  part_id: string;
  verdict: string;
  message: string;
  steps: Step[];
}

export interface Rule {
  name: string;
  part: string;
  part_id: string;
  doc?: string;
  kind: string;
  says: string;
  verdict: "passed" | "failed" | "unknown";
  state_ids: string[];
  has_faults: boolean;
}

export interface ReachAnswer {
  answer: "reachable" | "unreachable" | "unknown";
  steps: Step[];
  steps_view_id?: string;
  configurations: number;
  caveats?: string[];
}
