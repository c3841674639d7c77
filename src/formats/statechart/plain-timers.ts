import { type Later, statementsIn } from "../../model/code/tree.ts";
import type { DeclaredTimer, Machine } from "../../model/machine.ts";
import { SECOND, showWindow } from "../../model/time.ts";
import type { ChartTransition } from "../../statechart/chart.ts";
import { semanticsNamed } from "../../statechart/semantics.ts";
import type { Losses } from "../losses.ts";
import { boundsIn, type ModelPart } from "../model-part.ts";
import { AFTER } from "../xstate/event-names.ts";
import { newTransition, type PlainAction, type PlainState, type PlainStatement } from "./plain-chart.ts";
import type { ChartFormat } from "./service-events.ts";
import { eventsOfUnknownTime, UNKNOWN_TIME } from "./unknown-times.ts";

const MILLISECOND = SECOND / 1000;

/** One part's timers, in a chart of several. SCXML has only delayed sends, and neither format has a period. */
export class PlainTimers {
  readonly #part: ModelPart;
  readonly #path: readonly string[];
  readonly #format: ChartFormat;
  readonly #losses: Losses;
  /** Of each timer of a state and each period, an event that no other timer of the chart gives. */
  readonly #events = new Map<DeclaredTimer, string>();
  /** The events that can come without their timers too. */
  readonly #given: Set<string>;

  constructor(
    part: ModelPart,
    path: readonly string[],
    format: ChartFormat,
    newEvent: (wanted: string) => string,
    losses: Losses,
  ) {
    const { timers } = part.machine;
    this.#part = part;
    this.#path = path;
    this.#format = format;
    this.#losses = losses;
    this.#given = new Set(timers.length > 0 ? eventsGivenTo(part.machine) : []);
    for (const timer of timers.filter(({ later }) => !later)) {
      const { event, isUnnamed, standsFor, state } = timer;
      const isMadeUp = isUnnamed || standsFor !== undefined;
      // In SCXML, the event `a` stands for `a.b` too.
      const isTooWide = format === "scxml" && state && timers.some((other) => other.event.startsWith(`${event}.`));
      const wanted = isMadeUp || isTooWide ? event.replace(/[\s.]+/g, "_") : event;
      // XState's `after` must not take what is raised or sent under the timer's name.
      this.#events.set(
        timer,
        newEvent(format === "xstate" && state && this.#given.has(wanted) ? `${wanted}_timer` : wanted),
      );
    }
    // XState is given such an `after` by its name.
    const unknown = eventsOfUnknownTime(part.machine).filter((each) => format === "scxml" || !each.startsWith(AFTER));
    losses.add(UNKNOWN_TIME, unknown);
    if (timers.some(({ later }) => later?.id !== undefined)) this.#findOtherCancels();
  }

  /** The events on which the transition fires there. */
  eventsOf({ events, written }: ChartTransition): string[] {
    if (this.#events.size === 0) return [...events];
    const renamed = events.flatMap((event) => {
      const timers = [...this.#events].filter(
        ([timer]) => timer.event === event && (!timer.state || !written?.timer || timer === written.timer),
      );
      const isOnlyTimed = timers.length > 0 || event === written?.timer?.standsFor;
      return [...timers.map(([, name]) => name), ...(isOnlyTimed && !this.#given.has(event) ? [] : [event])];
    });
    return [...new Set(renamed)];
  }

  later(later: Later): { milliseconds: number; id?: string } | undefined {
    const timer = this.#part.machine.timers.find((each) => each.later === later);
    const milliseconds = timer && this.#millisecondsOf(timer);
    return milliseconds === undefined ? undefined : { milliseconds, id: later.id && this.id(later.id) };
  }

  /** Each part has names of its own for `cancel`, and those of SCXML hold no spaces. */
  id(id: string): string {
    const whole = [...this.#path, id].join(".");
    return this.#format === "scxml" ? whole.replace(/\s/g, "_") : whole;
  }

  /** Adds what starts and stops the timers. `holder` has the part's states, and its initial transition is there already. */
  addTo(holder: PlainState, stateOf: (node: Machine["states"][number]) => PlainState): void {
    for (const [timer, event] of this.#events) {
      const milliseconds = this.#millisecondsOf(timer);
      if (milliseconds === undefined) continue;
      if (timer.state) this.#addToState(stateOf(timer.state), timer, event, milliseconds);
      else this.#addPeriod(holder, event, milliseconds);
    }
  }

  #addToState(state: PlainState, timer: DeclaredTimer, event: string, milliseconds: number): void {
    if (this.#format === "xstate" && !state.timers.some((other) => other.milliseconds === milliseconds)) {
      state.timers.push({ event, milliseconds });
      if (!timer.isUnnamed && !event.startsWith(AFTER) && !this.#given.has(timer.standsFor ?? timer.event))
        this.#losses.add("XState gives the events of these timers names of its own", timer.standsFor ?? timer.event);
      return;
    }
    const id = `timer.${event.replace(/\s/g, "_")}`;
    state.entry.push(blockOf({ op: "send", event, data: [], later: { milliseconds, id } }));
    state.exit.push(blockOf({ op: "cancel", id }));
  }

  /** A second event keeps the period, since the first may be taken by any state, or by none. */
  #addPeriod(holder: PlainState, event: string, milliseconds: number): void {
    const next = `every_${event.replace(/[\s.]+/g, "_")}`;
    const wind: PlainStatement = { op: "send", event: next, data: [], later: { milliseconds } };
    const machine = holder.children.find(({ isMachine }) => isMachine);
    if (machine) machine.entry.unshift({ statements: [wind] });
    else if (holder.initial) holder.initial.actions.unshift({ statements: [wind] });
    for (const state of holder.children.filter(({ kind }) => kind === "state" || kind === "parallel")) {
      const actions: PlainAction[] = [{ statements: [wind, { op: "raise", event, data: [] }] }];
      state.transitions.unshift({ ...newTransition([], actions), events: [next] });
    }
    const { transitions } = this.#part.machine;
    if (transitions.some(({ events }) => events.includes("*")))
      this.#losses.add("A transition on `*` will take the event that keeps this period, and so end it", event);
  }

  #millisecondsOf(timer: DeclaredTimer): number | undefined {
    const bounds = boundsIn(this.#part, timer);
    const name = timer.state ? `${showWindow(timer)} in ${timer.state.name}` : timer.event;
    if (!bounds) this.#losses.add("A timer whose delay has no value is left out", name);
    if (!bounds) return undefined;
    const [low, high] = bounds;
    if (low < high) this.#losses.add("A window is written as its end, or as its start if it has no end", name);
    if (timer.earliest.variable ?? timer.latest?.variable)
      this.#losses.add("A delay that is a variable is written as its value", name);
    return (Number.isFinite(high) ? high : low) / MILLISECOND;
  }

  /** What `cancel` stops differs only where an item can be sent while another with its name is on its way. */
  #findOtherCancels(): void {
    const { machine } = this.#part;
    const keepsOneHere = semanticsNamed(machine.semantics).keepsOneItemAName;
    const keepsOneThere = semanticsNamed(this.#format).keepsOneItemAName;
    const statements = [...machine.statements.values()].flatMap(({ tree }) => statementsIn(tree));
    const cancelled = new Set(statements.flatMap((each) => (each.op === "cancel" ? each.id : [])));
    const differing = machine.timers.flatMap(({ later }) => {
      const { id, takesId = false } = later ?? {};
      if (id === undefined || !cancelled.has(id)) return [];
      return (keepsOneHere || takesId) === keepsOneThere ? [] : id;
    });
    const stops = keepsOneThere ? "only the last" : "all";
    this.#losses.add(
      `If several items with one of these names are on their way, \`cancel\` will stop ${stops}`,
      differing,
    );
  }
}

/** It runs even if an action before it has failed. */
function blockOf(statement: PlainStatement): PlainAction {
  return { statements: [statement], startsBlock: true };
}

function eventsGivenTo({ events, actions, statements }: Machine): string[] {
  const ofCode = [...statements.values()]
    .flatMap(({ tree }) => statementsIn(tree))
    .flatMap((each) => (each.op === "raise" ? each.event : each.op === "send" ? each.kind : []));
  const external = [...events.values()].flatMap(({ name, external }) => (external ? name : []));
  return [...external, ...actions.flatMap(({ action }) => action?.raises ?? []), ...ofCode];
}
