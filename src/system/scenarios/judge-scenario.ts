import { DONE_EVENT } from "../../model/bundle.ts";
import type { Scenario } from "../../model/machine.ts";
import type { SequenceViewData } from "../../records/views.ts";
import type { ChartState } from "../../statechart/chart.ts";
import { possibleStates } from "../../statechart/possible-states.ts";
import { behaviorOf } from "../behavior.ts";
import type { Played } from "../running/play.ts";
import type { RunStep } from "../running/run.ts";
import { loneSystem, type System } from "../system.ts";
import { hasMachine } from "../system-part.ts";
import { type Expectation, expectationOf, needsSystem } from "./expectation.ts";
import type { Mismatch } from "./match-step.ts";
import { type ScenarioRun, type SearchResult, searchRuns } from "./search-runs.ts";

export interface Judgement {
  verdict: SequenceViewData["verdict"];
  /** Follows the scenario's name in a message. */
  says: string;
  /** The run that passes, or else the one that came furthest. Paths start at the owner. */
  steps: RunStep[];
  played: Played[];
  mismatch?: Mismatch;
  /** The owner's active states at the end of that run. */
  owner: readonly ChartState[];
}

const BUDGET_A_STATE = 5000;
const LARGEST_BUDGET = 400_000;
/** For a scenario of several parts. It is checked only on demand, so it may cost more. */
const SYSTEM_BUDGET = 2_000_000;

/**
 * A scenario says nothing of guards, so it fails only if it does whichever of them hold. `systemOf` gives the owner and
 * the parts below it, and is called only if the scenario needs them.
 */
export function judgeScenario(
  owner: Parameters<typeof loneSystem>[0],
  scenario: Scenario,
  systemOf: () => System,
): Judgement {
  const isAlone = !needsSystem(scenario.definition);
  const expectation = expectationOf(isAlone ? loneSystem(owner) : systemOf(), scenario);
  const nothing = { steps: [], played: [], owner: [] };
  if (typeof expectation === "string") return { verdict: "failed", says: expectation, ...nothing };
  if (isAlone && lacksStart(expectation))
    return { verdict: "unknown", says: "cannot be run, since the machine has no initial state.", ...nothing };

  const search = bestSearch(expectation, isAlone);
  const { run, mismatch, result } = search;
  const runs: ScenarioRun[] = [];
  for (let each: ScenarioRun | undefined = run; each; each = each.previous) runs.push(each);
  runs.reverse();
  const shown = {
    steps: runs.flatMap(({ steps }) => steps),
    played: runs.map(({ played }) => played),
    owner: run.owner,
  };

  if (!isAlone && search.doubts.length > 0) {
    const says = `cannot be decided. As far as is known, it ${mismatch?.says ?? "passes."} ${search.doubts.join(" ")}`;
    return { verdict: "unknown", says, ...shown };
  }
  if (!mismatch) return { verdict: "passed", says: "passes.", ...shown };
  if (result === "exhausted" || (isAlone && isRuledOut(expectation, mismatch)))
    return { verdict: "failed", says: mismatch.says, mismatch, ...shown };
  const says = "was neither seen to pass nor shown to fail: its guards can be combined in too many ways.";
  return { verdict: "unknown", says, ...shown };
}

function lacksStart({ system: { top }, initial }: Expectation): boolean {
  return hasMachine(top) && !initial && behaviorOf(top).chart.root.defaults.length === 0;
}

function bestSearch(expectation: Expectation, isAlone: boolean): SearchResult {
  const { chart, machine } = behaviorOf(expectation.system.top);
  const fields = expectation.parts.reduce((sum, part) => sum + behaviorOf(part).chart.states.length, 1);
  // A type's scenarios share one budget, so that an upload's checks take time in step with its size.
  const shared = Math.min(LARGEST_BUDGET, BUDGET_A_STATE * chart.states.length) / machine.scenarios.length;
  // One run with the assumed guards is always paid for.
  const budget =
    (isAlone ? shared : SYSTEM_BUDGET) + (expectation.entries.length + 1) * (fields + chart.mostMicrosteps);
  const connected = searchRuns(expectation, budget, true);
  if (!connected.mismatch || !expectation.itemKinds) return connected;
  // tg-model can also run the owner as a model of its own, which lacks the connections that lead out of it.
  const apart = searchRuns(expectation, budget, false);
  return !apart.mismatch || apart.result === "over-budget" ? apart : connected;
}

/** Whether no order of the scenario's events, however long, can bring the owner to what the run still lacks. */
function isRuledOut({ system: { top }, entries, initial, final }: Expectation, mismatch: Mismatch): boolean {
  const raised = top.type.actions.flatMap(({ raises = [] }) => raises);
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
