import { DONE_EVENT } from "../model/bundle.ts";
import { quote } from "../model/diagnostic.ts";
import { stateId } from "../model/local-ids.ts";
import type { Scenario, StateNode } from "../model/machine.ts";
import { type ChartState, NO_EVENT } from "../statechart/chart.ts";
import { explore } from "../statechart/explore.ts";
import { possibleStates } from "../statechart/possible-states.ts";
import type { CheckedBehavior, TypeFinding } from "./type-finding.ts";

interface Failure {
  says: string;
  state?: StateNode;
  /** The search ran out, so the scenario may yet pass. */
  isUndecided?: boolean;
}

const BUDGET_A_STATE = 5000;
const LARGEST_BUDGET = 400_000;

export function* scenarioFails(behavior: CheckedBehavior): Generator<TypeFinding> {
  const { machine, chart } = behavior;
  // The scenarios share the budget, so that a model's checks take time in step with its size.
  const budget = Math.min(LARGEST_BUDGET, BUDGET_A_STATE * chart.states.length) / machine.scenarios.length;
  for (const scenario of machine.scenarios) {
    const failure = judge(behavior, scenario, budget);
    if (!failure) continue;
    const { name } = scenario.definition;
    const advice = failure.isUndecided
      ? "Shorten it, or replay it with the guards that it needs."
      : "Change the scenario or the machine.";
    yield {
      code: failure.isUndecided ? "exploration-incomplete" : "scenario-fails",
      severity: failure.isUndecided ? "warning" : "error",
      name,
      view: "state",
      halfId: failure.state && stateId(failure.state),
      message: `The scenario ${quote(name)} ${failure.says} ${advice}`,
    };
  }
}

/** A scenario says nothing of guards, so it fails only if it does whichever of them hold. */
function judge(behavior: CheckedBehavior, scenario: Scenario, budget: number): Failure | undefined {
  const { chart } = behavior;
  const { definition, initial, final } = scenario;
  const { events } = definition;
  for (const key of ["initial", "final"] as const) {
    const written = definition[key];
    if (written !== undefined && !scenario[key])
      return { says: `names the ${key} state ${quote(written)}, which does not exist.` };
  }
  if (chart.states.length === 0)
    return events.length > 0 ? { says: "has events, but the part has no states." } : undefined;
  if (!initial && chart.root.defaults.length === 0) return undefined;

  const from = initial && [chart.stateOf(initial)];
  const goal = final && chart.stateOf(final);
  let furthest = { fired: -1, active: [] as readonly ChartState[] };
  const hasEventless = chart.states.some((state) => state.on.has(NO_EVENT));
  const endless = new Set<number>();
  const result = explore(chart, {
    from,
    // A scenario cannot list a step without an event, so one may come anywhere.
    *offers(fired) {
      if (hasEventless) yield [NO_EVENT, fired];
      if (fired < events.length) yield [events[fired] as string, fired + 1];
    },
    visit(fired, { configuration: { active }, isEndless }) {
      if (isEndless) {
        endless.add(fired);
        return "drop";
      }
      if (fired > furthest.fired) furthest = { fired, active };
      return fired === events.length && (!goal || active.includes(goal)) ? "found" : "go-on";
    },
    // One run with the assumed guards is always paid for.
    budget: budget + (events.length + 1) * (chart.states.length + chart.mostMicrosteps),
  });
  if (result === "found") return undefined;

  const { fired, active } = furthest;
  const where = active.map((state) => quote(state.name)).join(", ");
  const state = active.findLast(({ node }) => node)?.node;
  const stuckOn = events[fired];
  const isProven = (wanted: ChartState | string): boolean =>
    result === "exhausted" || isRuledOut(behavior, from, events, wanted);
  if (result === "exhausted" && endless.has(fired + 1)) {
    return {
      says: `fails at ${fired < 0 ? "its start" : `step ${fired + 1}`}: the machine never comes to rest.`,
      state,
    };
  }
  if (stuckOn !== undefined && isProven(stuckOn)) {
    return { says: `fails at step ${fired + 1}: ${quote(stuckOn)} cannot fire in ${where}.`, state };
  }
  if (goal && isProven(goal)) return { says: `ends in ${where}, and not in ${quote(goal.name)}.`, state };
  return {
    says: "was neither seen to pass nor shown to fail: its guards can be combined in too many ways.",
    state,
    isUndecided: true,
  };
}

/** Whether no order of these events, however long, can bring the machine to a state, or to one that takes an event. */
function isRuledOut(
  { type, chart }: CheckedBehavior,
  from: ChartState[] | undefined,
  events: readonly string[],
  wanted: ChartState | string,
): boolean {
  const offered = new Set([...events, ...type.actions.flatMap(({ raises = [] }) => raises)]);
  const isOffered = (event: string): boolean => offered.has(event) || event.startsWith(DONE_EVENT);
  const { states } = possibleStates(chart, { from, isOffered });
  if (typeof wanted !== "string") return !states.has(wanted);
  return ![...states].some((state) => state.on.has(wanted) || state.beforeAny.length + state.afterAny.length > 0);
}
