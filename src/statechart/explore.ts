import { INLINE_GUARD } from "../model/bundle.ts";
import type { Chart, ChartState } from "./chart.ts";
import { type Configuration, configurationKey, type Guards } from "./configuration.ts";
import { type Step, start, startIn, step } from "./step.ts";

/** Which runs to try. A run is at a numbered stage, such as the count of a scenario's events that have fired. */
export interface Search {
  /** Where to begin. By default the machine starts by itself. */
  from?: ChartState[];
  /** The events to offer, each with the stage that a run comes to if it fires. */
  offers(stage: number, configuration: Configuration): Iterable<[event: string, stage: number]>;
  /** Is told of each step that fires, and says whether to end the search, or only this run. */
  visit(stage: number, step: Step): "found" | "drop" | "go-on";
  /** How many states and transitions the search may handle in all. */
  budget: number;
}

/** One step with one choice of guards. */
interface Trial {
  stage: number;
  run(holds: Guards): Step;
  /** The guards that do not have their assumed value. */
  flipped: string[];
  /** The guards that are asked first, up to this count, have been varied by other trials. */
  varied: number;
}

/**
 * Runs the machine with every value of every guard that it asks, until `visit` has seen enough. Runs that depart least
 * from the assumed values come first, so that one among thirty independent guards is found without trying them all.
 */
export function explore(chart: Chart, search: Search): "found" | "exhausted" | "over-budget" {
  const { from, offers, visit } = search;
  const seen = new Set<string>();
  const run = (holds: Guards): Step => (from ? startIn(chart, from, holds) : start(chart, holds));
  let budget = search.budget;
  let trials: Trial[] = [{ stage: 0, run, flipped: [], varied: 0 }];
  while (trials.length > 0) {
    const withOneMoreFlip: Trial[] = [];
    for (let trial = trials.pop(); trial; trial = trials.pop()) {
      if (budget < 0) return "over-budget";
      const { result, asked } = attempt(trial);
      const { configuration, transitions, outcome } = result;
      budget -= 1 + configuration.active.length + configuration.history.size + transitions.length + asked.length;
      for (const [index, guard] of asked.entries()) {
        if (index >= trial.varied)
          withOneMoreFlip.push({ ...trial, flipped: [...trial.flipped, guard], varied: index + 1 });
      }
      if (outcome !== "fired") continue;
      const verdict = visit(trial.stage, result);
      if (verdict === "found") return "found";
      const key = `${trial.stage} ${configurationKey(configuration)}`;
      if (verdict === "drop" || seen.has(key)) continue;
      seen.add(key);
      for (const [event, stage] of offers(trial.stage, configuration)) {
        trials.push({ stage, run: (holds) => step(chart, configuration, event, holds), flipped: [], varied: 0 });
        budget--;
      }
    }
    trials = withOneMoreFlip.reverse();
  }
  return "exhausted";
}

/** Within a step, a guard has one value. But inline guards only share their placeholder, and each has its own. */
function attempt({ run, flipped }: Trial): { result: Step; asked: string[] } {
  const values = new Map<string, boolean>();
  const result = run((name, assumed) => {
    const key = name === INLINE_GUARD ? `${name} ${values.size}` : name;
    if (!values.has(key)) values.set(key, assumed !== flipped.includes(key));
    return values.get(key) as boolean;
  });
  return { result, asked: [...values.keys()] };
}
