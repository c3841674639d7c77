import { Budget } from "../search/budget.ts";
import { DEFAULT_EXPLORE_LIMITS } from "../search/limits.ts";
import { Search } from "../search/search.ts";
import { TimedSystem } from "../time/timed-system.ts";
import type { Expectation } from "./expectation.ts";
import { rankOf, type ScenarioSearch, ScenarioSystem } from "./scenario-system.ts";

/**
 * Runs that depart from the usual answers this often are tried in turn, so that one guard among thirty is found without
 * trying all their combinations.
 */
const DEPARTURES = [0, 1, 2, Number.POSITIVE_INFINITY];

/** Looks for choices of the world, and places for the unlisted inputs, with which the scenario passes. */
export function searchRuns(expectation: Expectation, work: number, countsLeaving: boolean): ScenarioSearch {
  const direct = searchFromStart(expectation, work, countsLeaving);
  if (direct.result === "passes" || !expectation.initial || expectation.cone.variables.length === 0) return direct;
  // The way to the scenario's first state may set the variables that it needs.
  const led = searchFromStart({ ...expectation, initial: undefined, ledTo: expectation.initial }, work, countsLeaving);
  if (led.result === "passes" || (led.result === "might-pass" && direct.result !== "might-pass")) return led;
  const isOpen = led.result === "over-budget" && direct.result === "exhausted";
  return { ...direct, result: isOpen ? led.result : direct.result };
}

function searchFromStart(expectation: Expectation, work: number, countsLeaving: boolean): ScenarioSearch {
  const searches: ScenarioSearch[] = [];
  for (const mostDepartures of DEPARTURES) {
    const budget = new Budget(DEFAULT_EXPLORE_LIMITS).allow(work);
    const system = new ScenarioSystem(expectation, budget, countsLeaving, mostDepartures);
    const timed = system.inputs > 1 ? new TimedSystem(system, system.stepper, budget, "reach") : system;
    const found = system.searchWith(new Search(timed, budget));
    if (found.result === "passes" || (budget.stop === undefined && !system.stepper.isLimited)) return found;
    searches.push(found);
    if (budget.stop !== undefined) break;
  }
  const progressOf = ({ mismatch }: ScenarioSearch): number => (mismatch ? rankOf(mismatch) : Number.MAX_VALUE);
  const best = searches.reduce((a, b) => (progressOf(b) > progressOf(a) ? b : a));
  return best.mismatch ? { ...best, result: "over-budget" } : best;
}
