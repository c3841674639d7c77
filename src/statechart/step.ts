import { askingAgain } from "./ask-again.ts";
import { type Chart, type ChartState, isTransient, NO_EVENT, newTransition } from "./chart.ts";
import { type Configuration, configurationKey, type Guards, NOT_STARTED } from "./configuration.ts";
import { microstep, type Trace } from "./microstep.ts";
import { planMove } from "./plan-move.ts";
import { selectMoves } from "./select-moves.ts";

export const OUTCOMES = ["fired", "no_match", "guard_failed"] as const;

export interface Step extends Trace {
  outcome: (typeof OUTCOMES)[number];
  configuration: Configuration;
  /** The machine did not come to rest, and the step was cut off. */
  isEndless: boolean;
}

/** A step that takes more microsteps than this is watched for going round in a circle. */
const USUAL_MICROSTEPS = 8;

function beginStep(configuration: Configuration): Step {
  return {
    outcome: "fired",
    configuration,
    isEndless: false,
    transitions: [],
    entered: [],
    actions: [],
    raised: [],
    handled: 0,
  };
}

/** A computed guard sees the states that were active when the current microstep began. */
function guardsIn(result: Step, chart: Chart, given: Guards): Guards {
  const { computed } = chart;
  const ask = askingAgain(chart, given, result);
  if (computed.size === 0) return ask;
  return (name, ...rest) => computed.get(name)?.(result.configuration.active) ?? ask(name, ...rest);
}

/** Offers one event, or `NO_EVENT`, and runs to completion. This is all that a machine does. No argument is changed. */
export function step(chart: Chart, before: Configuration, event: string, given: Guards): Step {
  const result = beginStep(before);
  const holds = guardsIn(result, chart, given);
  const waits = chart.semantics.eventless === "on-request";
  // A machine can be left in a choice, which this step's guards may now decide.
  if (waits) settle(chart, holds, result);
  const { moves, wasRefused } = selectMoves(chart, result.configuration, event, holds);
  if (moves.length > 0) result.configuration = microstep(chart, result.configuration, moves, holds, result);
  if (moves.length > 0 || !waits) settle(chart, holds, result);

  const hasFired = event === NO_EVENT ? result.transitions.length > 0 : moves.length > 0;
  if (!hasFired) result.outcome = wasRefused ? "guard_failed" : "no_match";
  return result;
}

/** Enters the machine by its initial transition. A choice in which it starts waits for the first step. */
export function start(chart: Chart, given: Guards): Step {
  const result = beginStep(NOT_STARTED);
  const holds = guardsIn(result, chart, given);
  enter(chart, [chart.root], holds, result);
  if (chart.semantics.eventless === "at-once" || result.raised.length > 0) settle(chart, holds, result);
  return result;
}

/** Puts the machine into these states, and into whatever entering them enters. It takes no transition from there. */
export function startIn(chart: Chart, states: ChartState[], given: Guards): Step {
  const result = beginStep(NOT_STARTED);
  enter(chart, states, guardsIn(result, chart, given), result);
  return result;
}

function enter(chart: Chart, states: ChartState[], holds: Guards, result: Step): void {
  const move = planMove(chart, newTransition(chart.root, states, { isInternal: true }), NOT_STARTED, holds);
  result.configuration = microstep(chart, NOT_STARTED, [move], holds, result);
}

/** The rest of SCXML's macrostep: eventless transitions first, then each raised event, until neither is left. */
function settle(chart: Chart, holds: Guards, result: Step): void {
  const onlyTransient = chart.semantics.eventless === "on-request";
  let earlier: string | undefined;
  for (let microsteps = 0; microsteps < chart.mostMicrosteps; microsteps++) {
    const { configuration } = result;
    if (microsteps >= USUAL_MICROSTEPS && result.handled === result.raised.length) {
      // Brent's way to find a cycle: compare with where the machine was at the last power of two.
      const key = configurationKey(configuration);
      if (key === earlier) break;
      if (earlier === undefined || Number.isInteger(Math.log2(microsteps))) earlier = key;
    }
    const mayMove = !onlyTransient || configuration.active.some(isTransient);
    let moves = mayMove ? selectMoves(chart, configuration, NO_EVENT, holds, onlyTransient).moves : [];
    while (moves.length === 0) {
      const event = result.raised[result.handled];
      if (event === undefined) return;
      result.handled++;
      moves = selectMoves(chart, configuration, event, holds).moves;
    }
    result.configuration = microstep(chart, configuration, moves, holds, result);
  }
  result.isEndless = true;
}
