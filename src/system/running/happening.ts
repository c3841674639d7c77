import type { Expression, Send } from "../../model/code/tree.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { ChartState, ChartTransition } from "../../statechart/chart.ts";
import type { Step } from "../../statechart/step.ts";
import { type Cause, Unknown } from "../causes.ts";
import type { Input } from "../inputs.ts";
import type { Holder, SystemPart } from "../system-part.ts";
import type { Arrival } from "../wiring.ts";
import type { Held } from "./slots.ts";

// What happens in a step, and the data that goes with it.

/**
 * How a step ends. Each but `done` takes it back.
 * - `raised`: its code failed. Under the semantics `tg-model` such a step is `done`, and its last incident says so.
 * - `endless`: items trigger each other without end.
 * - `restless`: one machine never comes to rest.
 * - `too-long`: it was cut off, though it might have ended.
 * - `barred`: only in a search. It has a fault that the question does not allow.
 * - `paused`: only in a search of sets, which takes a step one task at a time.
 * - `tried`: only in a search. Another way of the step has tried what would follow.
 */
export type Ending = "done" | "raised" | "endless" | "restless" | "too-long" | "barred" | "paused" | "tried";

/** An event was offered to a part, or an item arrived. */
export interface Happening {
  /** Absent where an item has left the system. */
  part?: SystemPart;
  event: string;
  arrival?: Arrival;
  data: Data;
  outcome: Step["outcome"];
  from: readonly ChartState[];
  to: readonly ChartState[];
  transitions: readonly ChartTransition[];
  actions: readonly FlowNode[];
  /** The variables that its actions have set, with what they held before and after. */
  changes: Map<Holder, [before: Held, after: Held]>;
  /** How long the chain of its causes is. It has caused those that follow it, for as long as they are deeper. */
  depth: number;
  /** Its code has failed, or that of a part to which it has sent. */
  hasFailed?: boolean;
  /** In the order in which its code came to them. */
  details?: Detail[];
}

/** What a happening's code has done that shows in no state and no variable. Derived tests need it. */
export type Detail =
  /** A comparison, or with `right` true, a test of a state or of a value that is true or false. */
  | { kind: "test"; test: Expression; left: Held; right: Held }
  /** A guard or a branch that the world has answered, and a guard that follows from its condition. */
  | { kind: "asked" | "computed"; name: string; holds: boolean }
  /** An item that no connection carries. */
  | { kind: "unheard"; send: Send; data: Data }
  | { kind: "doubt" };

export interface Start {
  part: SystemPart;
  transitions: readonly ChartTransition[];
}

/** Something in a step that a check reports, or that stands in the way of a proof. */
export type Incident =
  | { kind: "raise" | "doubt"; cause: Cause }
  | { kind: "breach"; cause: Cause; holder: Holder }
  | { kind: "drop"; part: SystemPart; item: string; active: readonly ChartState[] }
  | { kind: "circle"; part: SystemPart; states: readonly ChartState[] };

/** The failure with which a step has ended, if it has. */
export function failureIn(incidents: readonly Incident[]): Cause | undefined {
  const last = incidents[incidents.length - 1];
  return last?.kind === "raise" ? last.cause : undefined;
}

/** An event's data, and all else that a task needs beside the slots. */
export interface Data {
  names: readonly string[];
  values: readonly Held[];
  /** Set where the data is the world's to choose. */
  input: Input | undefined;
  /** Of statements that run at rest: their names of `let`, and the happening that they belong to. */
  locals: Held[] | undefined;
  happening: Happening | undefined;
  /** Tells the sender what has come of the event. */
  reply: ((outcome: Step["outcome"]) => void) | undefined;
}

export function newData(names: readonly string[], values: readonly Held[], input?: Input): Data {
  return { names, values, input, locals: undefined, happening: undefined, reply: undefined };
}

export const NO_DATA = newData([], []);

/** Equal data have equal keys. */
export function keyOfData({ names, values, input, locals }: Data): string {
  if (names.length === 0 && !locals) return input ? "input" : "";
  return JSON.stringify([names, values, Boolean(input), locals], (_, value) => (value instanceof Unknown ? {} : value));
}
