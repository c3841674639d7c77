import { DONE_EVENT } from "../../model/bundle.ts";
import { NAMES_A_PART_BELOW } from "../../model/code/bind.ts";
import type { Scenario } from "../../model/machine.ts";
import type { SequenceViewData } from "../../records/views.ts";
import type { ChartState } from "../../statechart/chart.ts";
import { possibleStates } from "../../statechart/possible-states.ts";
import { behaviorOf } from "../behavior.ts";
import { playRun } from "../running/play.ts";
import type { Played } from "../running/played.ts";
import type { RunStep } from "../running/run.ts";
import { loneSystem, type System } from "../system.ts";
import { hasCode, hasMachine, type PartSource } from "../system-part.ts";
import { type Expectation, expectationOf, needsSystem } from "./expectation.ts";
import type { Mismatch } from "./match-step.ts";
import type { ScenarioSearch } from "./scenario-system.ts";
import { searchRuns } from "./search-runs.ts";

export interface Judgement {
  /** In which it was run. Its top is the owner. */
  system: System;
  verdict: SequenceViewData["verdict"];
  /** Follows the scenario's name in a message. */
  says: string;
  /** The run that passes, or else the one that came furthest. Paths start at the owner. */
  steps: RunStep[];
  played: Played[];
  mismatch?: Mismatch;
  /** The run passes if its opaque choices go that way. */
  mightPass?: boolean;
  /** The owner's active states at the end of that run. */
  owner: readonly ChartState[];
}

const WORK_A_STATE = 100_000;
const MOST_WORK_ALONE = 8_000_000;
/** For a scenario that no upload waits for. */
const WORK_ON_DEMAND = 40_000_000;
/** About what one step costs for each of its states, if the engine has to take it. */
const WORK_OF_A_STEP = 600;

/** Whether its type alone decides the scenario, whichever part has that type. An upload judges those. */
export function isJudgedInType(owner: PartSource, { definition }: Scenario): boolean {
  return !needsSystem(definition) && !owner.type.variables?.length && !namesPartsBelow(owner);
}

export function namesPartsBelow(owner: PartSource): boolean {
  const { top } = loneSystem(owner);
  return hasCode(top) && top.code.allNodes().some((node) => node.op === "opaque" && node.cause === NAMES_A_PART_BELOW);
}

/**
 * A scenario says nothing of guards or data. It passes if the world can choose those so that it does, and fails only if
 * it does whatever the world and the opaque code choose.
 */
export function judgeScenario(system: System, scenario: Scenario): Judgement {
  const isAlone = !needsSystem(scenario.definition);
  const expectation = expectationOf(system, scenario);
  const nothing = { system, steps: [], played: [], owner: [] };
  if (typeof expectation === "string") return { verdict: "failed", says: expectation, ...nothing };
  if (isAlone && lacksStart(expectation))
    return { verdict: "unknown", says: "cannot be run, since the machine has no initial state.", ...nothing };

  const { result, mismatch, doubts, ...run } = bestSearch(expectation, isJudgedInType(system.top, scenario));
  // The search has a move for each timer, and a run has one step for all that fire during a wait.
  const played = expectation.cone.timers.length > 0 ? playRun(system, { steps: run.steps }) : run.played;
  const shown = { system, ...run, played, mightPass: result === "might-pass" };
  if (result === "passes") return { verdict: "passed", says: "passes.", ...shown };
  if (doubts.length > 0)
    return {
      verdict: "unknown",
      says: `cannot be decided. As far as is known, it ${mismatch?.says ?? "might pass."} ${doubts.join(" ")}`,
      ...shown,
    };
  if (mismatch && (result === "exhausted" || (isAlone && isRuledOut(expectation, mismatch))))
    return { verdict: "failed", says: mismatch.says, mismatch, ...shown };
  const says = "was neither seen to pass nor shown to fail: its guards can be combined in too many ways.";
  return { verdict: "unknown", says, ...shown };
}

function lacksStart({ system: { top }, initial }: Expectation): boolean {
  return hasMachine(top) && !initial && behaviorOf(top).chart.root.defaults.length === 0;
}

function bestSearch(expectation: Expectation, isInType: boolean): ScenarioSearch {
  const { chart, machine } = behaviorOf(expectation.system.top);
  const states = expectation.cone.machines.reduce((sum, part) => sum + behaviorOf(part).chart.states.length, 1);
  // A type's scenarios share one budget, so that an upload's checks take time in step with its size.
  const shared = Math.min(MOST_WORK_ALONE, WORK_A_STATE * chart.states.length) / machine.scenarios.length;
  // One run with the assumed guards is always paid for.
  const budget = (isInType ? shared : WORK_ON_DEMAND) + (expectation.entries.length + 1) * states * WORK_OF_A_STEP;
  const connected = searchRuns(expectation, budget, true);
  if (connected.result === "passes" || !expectation.itemKinds) return connected;
  // tg-model can also run the owner as a model of its own, which lacks the connections that lead out of it.
  const apart = searchRuns(expectation, budget, false);
  return apart.result !== "exhausted" && (connected.mismatch || apart.result === "passes") ? apart : connected;
}

/** Whether no order of the scenario's events, however long, can bring the owner to what the run still lacks. */
function isRuledOut({ system: { top }, entries, initial, final }: Expectation, mismatch: Mismatch): boolean {
  const raised = [
    ...top.machine.actions.flatMap((action) => top.code.raisedBy(action)),
    ...top.code.sendings.map(({ send }) => send.kind),
    ...top.machine.timers.map(({ event }) => event),
  ];
  const { chart } = behaviorOf(top);
  if (chart.semantics.matching !== "exact") return false;
  const offered = new Set([...entries.map(({ event }) => event), ...raised]);
  const isOffered = (event: string): boolean => offered.has(event) || event.startsWith(DONE_EVENT);
  const { states } = possibleStates(chart, { from: initial && [initial], isOffered });
  const stuckOn = entries[mismatch.entries]?.event;
  const mayTake = (state: ChartState): boolean =>
    stuckOn === undefined || state.on.has(stuckOn) || state.beforeAny.length + state.afterAny.length > 0;
  return ![...states].some(mayTake) || (final !== undefined && !states.has(final));
}
