import { type Send, statementsIn } from "../model/code/tree.ts";
import { groupBy } from "../model/collections.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import { type DeclaredTimer, namedEvent } from "../model/machine.ts";
import { boundsOf } from "../model/resolve-timers.ts";
import { spellTimed } from "../model/time.ts";
import type { ChartState } from "../statechart/chart.ts";
import { behaviorOf } from "./behavior.ts";
import type { SystemPart } from "./system-part.ts";

/** Something that falls due between `low` and `high` microseconds after its start. `high` may be infinite. */
export interface Clock {
  low: number;
  high: number;
  /** It is due only once more than `low` has passed. */
  isPastLow?: boolean;
  /** Clocks that have this in common fire in the order of their starts where they fall due together. */
  queue?: object;
  /** It starts again each time that it fires. */
  isPeriodic?: boolean;
}

/** One of a part's timers. */
export interface Timer extends Clock, Pick<DeclaredTimer, "event" | "isUnnamed" | "at"> {
  part: SystemPart;
  state?: ChartState;
  /** The statement that starts it, and that it carries out. */
  sending?: { action: FlowNode; send: Send };
  /** Where each item takes its name from earlier ones, all the timers that send under that name. */
  namesakes?: readonly Timer[];
  /** Only in a search: it keeps the time of a further item of that timer's, while an earlier one is on its way. */
  spareOf?: Timer;
}

const SPARES = 4;

/** These timers, and after them some spares for each delayed send. */
export function withSpares(timers: readonly Timer[]): Timer[] {
  const sends = timers.filter(({ sending, namesakes }) => sending && !namesakes);
  return [...timers, ...sends.flatMap((spareOf) => Array.from({ length: SPARES }, () => ({ ...spareOf, spareOf })))];
}

/** Whether the world gives its event the data, as it does to an input. */
export function carriesData({ part, sending, isUnnamed }: Timer): boolean {
  return !sending && !isUnnamed && part.type.semantics !== "xstate";
}

/** The name under which the world is asked whether the timer's fault comes. Else a rule that bars it would stop the time. */
export function comingOf({ part, event, sending }: Timer): string | undefined {
  const name = namedEvent(part.machine, event);
  return !sending && part.machine.events.get(name)?.fault ? `${name} comes` : undefined;
}

/** `after 5 s`, `timeout after 2 s to 5 s` or `tick every 1 s`, with the delays that its part has. */
export function describeTimer({ part, event, low, high, isUnnamed, isPeriodic }: Timer): string {
  const window = { earliest: { micros: low }, latest: Number.isFinite(high) ? { micros: high } : undefined };
  return spellTimed(isUnnamed ? "" : namedEvent(part.machine, event), { ...window, isPeriodic });
}

const NONE: readonly Timer[] = [];
const known = new WeakMap<SystemPart, readonly Timer[]>();

export function timersOf(part: SystemPart): readonly Timer[] {
  const { transitions, events, actions, states } = part.type;
  if (!known.has(part)) {
    // Told without compiling the type, so that a part with no timer costs nothing.
    const mayHaveAny =
      transitions.some(({ after }) => after !== undefined) ||
      events.some(({ every }) => every !== undefined) ||
      actions.some((action) => action.do && /after/i.test(action.do));
    known.set(part, mayHaveAny && states.length > 0 ? listTimers(part) : NONE);
  }
  return known.get(part) ?? NONE;
}

function listTimers(part: SystemPart): Timer[] {
  const { machine, chart } = behaviorOf(part);
  const sendings = new Map(
    [...part.code.programs].flatMap(([action, program]) =>
      statementsIn(program).flatMap((send) =>
        send.op === "send" && send.later ? [[send.later, { action, send }] as const] : [],
      ),
    ),
  );
  const timers = machine.timers.flatMap((declared): Timer | [] => {
    const { event, isPeriodic, isUnnamed, at, later } = declared;
    const bounds = boundsOf(declared, (name) => part.variables.get(name)?.variable.initial);
    const sending = later && sendings.get(later);
    if (later && !sending) return [];
    // An upload refuses such a value. But a type that is checked by itself may leave its delay to each part.
    const [low, high] = typeof bounds === "string" ? [0, Number.POSITIVE_INFINITY] : bounds;
    const queue = chart.semantics.queuesOwnSends && low === high ? part : undefined;
    const state = declared.state && chart.stateOf(declared.state);
    return { part, event, low, high, queue, state, isPeriodic, isUnnamed, sending, at };
  });
  for (const [id, namesakes] of groupBy(timers, ({ sending }) => sending?.send.later?.id)) {
    const isTaken = chart.semantics.keepsOneItemAName || namesakes.some(({ sending }) => sending?.send.later?.takesId);
    if (id !== undefined && isTaken) for (const timer of namesakes) timer.namesakes = namesakes;
  }
  return timers;
}
