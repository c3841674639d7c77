import { type Chart, type ChartState, isTransient, NO_EVENT, newTransition } from "./chart.ts";
import { type Configuration, NOT_STARTED } from "./configuration.ts";
import type { Context, Holds } from "./context.ts";
import { EventQueue } from "./event-queue.ts";
import { microstep, type Progress, type Trace } from "./microstep.ts";
import { type Move, planMove } from "./plan-move.ts";
import { selectMoves } from "./select-moves.ts";

export const OUTCOMES = ["fired", "no_match", "guard_failed"] as const;

export interface Step extends Trace {
  outcome: (typeof OUTCOMES)[number];
  configuration: Configuration;
  /** The machine did not come to rest: its context stopped it, or it took more than `mostMicrosteps`. */
  isCutOff: boolean;
}

/** Offers one event, or `NO_EVENT`, and runs to completion. This is all that a machine does. */
export function step(chart: Chart, before: Configuration, event: string, context: Context): Step {
  const run = new Macrostep(chart, before, context);
  const waits = chart.semantics.eventless === "on-request";
  // A machine can be left in a choice, which this step's guards may now decide.
  if (waits) run.settle();
  if (run.isCutOff) return run;
  const { moves, wasRefused } = selectMoves(chart, run.configuration, event, run.holds);
  if (moves.length > 0) run.take(moves);
  if (moves.length > 0 || !waits) run.settle();
  const hasFired = event === NO_EVENT ? run.transitions.length > 0 : moves.length > 0;
  if (!hasFired) run.outcome = wasRefused ? "guard_failed" : "no_match";
  return run;
}

/** Enters the machine by its initial transition. A choice in which it starts waits for the first step. */
export function start(chart: Chart, context: Context): Step {
  const run = new Macrostep(chart, NOT_STARTED, context);
  run.enter([chart.root]);
  if (chart.semantics.eventless === "at-once" || run.queue.length > 0) run.settle();
  return run;
}

/**
 * Puts the machine into these states, and into whatever entering them enters. What that raises is dropped, and
 * `onceThere` may drop what it sends. The machine then leaves the states in which it cannot rest.
 */
export function startIn(chart: Chart, states: ChartState[], context: Context, onceThere: () => void): Step {
  const run = new Macrostep(chart, NOT_STARTED, context);
  run.enter(states);
  run.queue = new EventQueue(chart.hears);
  onceThere();
  run.settle();
  return run;
}

/** A step that is under way. */
class Macrostep implements Step, Progress {
  outcome: Step["outcome"] = "fired";
  isCutOff = false;
  configuration: Configuration;
  queue: EventQueue;
  erratic: Trace["erratic"];
  unshown: Progress["unshown"];
  readonly transitions: Trace["transitions"] = [];
  readonly entered: Trace["entered"] = [];
  readonly actions: Trace["actions"] = [];
  readonly context: Context;
  readonly #chart: Chart;
  #askings = 0;
  /** The events that the present configuration has no transition on. Many regions may have raised the same. */
  #unheard: Set<string> | undefined;

  constructor(chart: Chart, configuration: Configuration, context: Context) {
    this.#chart = chart;
    this.queue = new EventQueue(chart.hears);
    this.configuration = configuration;
    this.context = context;
  }

  readonly holds: Holds = (transition) =>
    transition.guards.every((guard) => {
      this.#askings++;
      const answer = this.context.holds(guard, transition, this.showActive);
      if (typeof answer !== "boolean") this.queue.add(answer);
      return answer === true;
    });

  readonly showActive = (): readonly ChartState[] => {
    this.unshown = undefined;
    return this.configuration.active;
  };

  enter(states: ChartState[]): void {
    const chart = this.#chart;
    this.take([planMove(chart, newTransition(chart.root, states, { isInternal: true }), NOT_STARTED)]);
  }

  take(moves: readonly Move[]): void {
    this.configuration = microstep(this.#chart, this.configuration, moves, this);
    this.#unheard = undefined;
  }

  #movesOn(event: string): Move[] {
    if (this.#unheard?.has(event)) return [];
    const askings = this.#askings;
    const { moves } = selectMoves(this.#chart, this.configuration, event, this.holds);
    if (moves.length === 0 && askings === this.#askings) this.#unheard = (this.#unheard ?? new Set()).add(event);
    return moves;
  }

  /** The rest of SCXML's macrostep: eventless transitions first, then each raised event, until neither is left. */
  settle(): void {
    const chart = this.#chart;
    const onlyTransient = chart.semantics.eventless === "on-request";
    let isUnchanged = false;
    let lastLength = 0;
    for (let microsteps = 0; microsteps < chart.mostMicrosteps; microsteps++) {
      const { configuration, queue, context } = this;
      const mayMove: boolean =
        !isUnchanged && (!onlyTransient || (chart.hasTransient && configuration.active.some(isTransient)));
      if (!mayMove && queue.length === 0) return;
      const waiting = queue.isShort ? () => queue.list() : undefined;
      // A loop cannot go on shortening a long queue, so it is looked for only where that has not shrunk.
      const isShrinking = !waiting && queue.length < lastLength;
      lastLength = queue.length;
      if (!isShrinking) this.unshown = undefined;
      if (microsteps > 0 && !isShrinking && context.mustStop(configuration, waiting, queue.taken)) break;
      let moves: Move[] = mayMove ? selectMoves(chart, configuration, NO_EVENT, this.holds, onlyTransient).moves : [];
      let isEventless = true;
      // A guard that fails adds to the queue. Such a round counts as a microstep, since they may never end.
      for (let before = Number.POSITIVE_INFINITY; moves.length === 0 && queue.length < before; ) {
        before = queue.length;
        const raised = queue.take();
        if (!raised || (raised.isSent && context.isOvertaken(raised))) return;
        context.offer(raised);
        moves = this.#movesOn(raised.event);
        // An eventless transition's guard may read the event, even one that no transition takes.
        isEventless = moves.length === 0 && !onlyTransient;
        if (isEventless) moves = selectMoves(chart, configuration, NO_EVENT, this.holds).moves;
      }
      isUnchanged = moves.length === 0;
      if (isUnchanged) continue;
      const assignments = context.assignments();
      const mayRest = chart.semantics.restsOnceUnchanged && isEventless;
      if (mayRest) this.unshown = undefined;
      this.take(moves);
      isUnchanged = mayRest && assignments === context.assignments() && isSame(configuration, this.configuration);
    }
    this.isCutOff = true;
  }
}

function isSame({ active, history }: Configuration, other: Configuration): boolean {
  return (
    history === other.history &&
    active.length === other.active.length &&
    active.every((state, index) => state === other.active[index])
  );
}
