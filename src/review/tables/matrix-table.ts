import { RequestError } from "../../model/request-error.ts";
import { showWindow } from "../../model/time.ts";
import type { PartOutline } from "../../records/outline.ts";
import { type Chart, type ChartState, type ChartTransition, NO_EVENT } from "../../statechart/chart.ts";
import { candidatesOn } from "../../statechart/match-events.ts";
import { type Behavior, behaviorOf } from "../../system/behavior.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { stateName, transitionWords } from "../transition-words.ts";
import { SEPARATOR, type Table } from "./table.ts";

const MOST_CELLS = 5_000_000;
/** Excel has 16,384 columns. */
const MOST_EVENTS = 16_382;

/** A row for each state and a column for each event. A cell is empty where the state ignores the event. */
export function matrixTable(model: OpenedModel, parts: readonly PartOutline[]): Table {
  const machines = parts.map((part) => ({ part, behavior: behaviorOf({ type: model.typeOf(part) }) }));
  const events = [...new Set(machines.flatMap(({ part, behavior }) => eventsOf(model, part, behavior)))];
  const states = machines.reduce((sum, { behavior }) => sum + behavior.machine.states.length, 0);
  if (events.length > MOST_EVENTS || states * events.length > MOST_CELLS) {
    const size = `${states.toLocaleString("en")} states by ${events.length.toLocaleString("en")} events`;
    throw new RequestError("query-too-large", `A matrix of ${size} is too large. Choose a part further down.`);
  }
  const rows = machines.flatMap(({ part, behavior }) =>
    behavior.machine.states.map((state) => [
      model.tree.pathOf(part),
      stateName(behavior.machine, state),
      ...events.map((event) => cellOf(behavior, behavior.chart.stateOf(state), event)),
    ]),
  );
  return { columns: ["Part", "State", ...events.map((event) => (event === NO_EVENT ? "(no event)" : event))], rows };
}

/** Those that no transition takes are listed too, since their empty columns are what a reviewer looks for. */
function eventsOf(model: OpenedModel, part: PartOutline, { chart }: Behavior): string[] {
  if (!part.has_states) return [];
  return [
    ...model.typeOf(part).events.map(({ name }) => name),
    ...chart.states.flatMap(({ on, beforeAny, defaults, kind }) => [
      ...on.keys(),
      ...(beforeAny.length > 0 || (kind === "history" && defaults.length > 0) ? [NO_EVENT] : []),
    ]),
    ...model.tree.flowsTo(part).map(({ item_kind }) => item_kind),
  ];
}

function cellOf({ machine, chart }: Behavior, state: ChartState, event: string): string {
  const texts = triedIn(chart, state, event).flatMap(({ written }) => {
    if (!written) return [];
    const { to, guard, effect } = transitionWords(machine, written);
    const { timer } = written;
    // The column of a timer without an event has the delay in its name.
    const delay = timer && !timer.isUnnamed && `${showWindow(timer)}:`;
    return [delay, to || "(stays)", guard && `[${guard}]`, effect && `/ ${effect}`].filter(Boolean).join(" ");
  });
  return texts.join(SEPARATOR);
}

/** The state's own transitions and those that it inherits, in the order in which they are tried. */
function triedIn(chart: Chart, state: ChartState, event: string): ChartTransition[] {
  if (state.kind === "history") return event === NO_EVENT ? state.defaults : [];
  const candidates = candidatesOn(chart, event);
  const tried = [...state.beforeAny, ...(candidates(state) ?? []), ...state.afterAny];
  const inherits = chart.semantics.nesting === "inherits";
  for (let outer = state.parent; outer && inherits; outer = outer.parent) tried.push(...(candidates(outer) ?? []));
  if (inherits) tried.sort((a, b) => b.priority - a.priority);
  // One that is always taken hides all after it. A way into a join also waits for the other branches.
  const last = tried.findIndex(
    ({ guards, cooldown, targets, events }) =>
      guards.length === 0 && cooldown === 0 && events.length > 0 && targets.every(({ kind }) => kind !== "join"),
  );
  const reached = last < 0 || chart.semantics.isSketch ? tried : tried.slice(0, last + 1);
  // An agent's chart has copies of a transition, for the times at which it is tried.
  return [...new Map(reached.map((each) => [each.written ?? each, each])).values()];
}
