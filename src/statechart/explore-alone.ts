import { type Chart, NO_EVENT } from "./chart.ts";
import { type Configuration, configurationKey } from "./configuration.ts";
import { type Attempt, explore } from "./explore.ts";
import { type Step, start, step } from "./step.ts";

/** Runs a machine alone with every event and every value of its guards, until `isEnough` says so or the budget ends. */
export function exploreAlone(
  chart: Chart,
  budget: number,
  isEnough: (taken: Step) => boolean,
): ReturnType<typeof explore> {
  const offers = (configuration: Configuration): Attempt<Step>[] =>
    [...new Set([NO_EVENT, ...configuration.active.flatMap((state) => [...state.on.keys()])])].map(
      (event) => (holds) => step(chart, configuration, event, holds),
    );
  return explore<Step>({
    first: (holds) => start(chart, holds),
    visit: (taken) => (taken.outcome !== "fired" ? "drop" : isEnough(taken) ? "found" : "go-on"),
    keyOf: ({ configuration }) => configurationKey(configuration),
    next: ({ configuration }) => offers(configuration),
    costOf: ({ configuration, transitions }) =>
      configuration.active.length + configuration.history.size + transitions.length,
    budget,
  });
}
