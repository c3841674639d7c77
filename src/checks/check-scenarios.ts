import { quote } from "../model/diagnostic.ts";
import { stateId } from "../model/local-ids.ts";
import type { Machine, StateNode } from "../model/resolve-machine.ts";
import { Run } from "../statechart/run-machine.ts";
import { type Statechart, shownName } from "../statechart/statechart.ts";
import type { TypeFinding } from "./type-finding.ts";

type Scenario = Machine["scenarios"][number];
type Failure = { says: string; state?: StateNode };

/** A scenario that could be in more configurations than this is not judged. */
const MOST_RUNS = 64;

export function* checkScenarios(chart: Statechart, scenarios: readonly Scenario[]): Generator<TypeFinding> {
  for (const scenario of scenarios) {
    const failure = judge(chart, scenario);
    if (!failure) continue;
    const { name } = scenario.definition;
    const message = `The scenario ${quote(name)} ${failure.says} Change the scenario or the machine.`;
    yield {
      code: "scenario-fails",
      severity: "error",
      name,
      view: "state",
      halfId: failure.state && stateId(failure.state),
      message,
    };
  }
}

/** A scenario says nothing of guards, so it fails only if it does whichever of them hold. */
function judge(chart: Statechart, { definition, initial, final }: Scenario): Failure | undefined {
  for (const [key, state] of [
    ["initial", initial],
    ["final", final],
  ] as const) {
    const written = definition[key];
    if (written !== undefined && !state)
      return { says: `names the ${key} state ${quote(written)}, which does not exist.` };
  }
  const start = initial ?? chart.initial;
  if (!start)
    return chart.states.length === 0 && definition.events.length > 0
      ? { says: "has events, but the part has no states." }
      : undefined;

  let runs = [new Run(chart, [start])];
  const where = (): Failure => {
    const active = runs[0]?.active ?? [];
    return { says: active.map((state) => quote(shownName(state))).join(", "), state: active.at(-1) };
  };
  for (const [index, event] of definition.events.entries()) {
    const next = new Map(
      runs.flatMap((run) => outcomesOf(run, event)).map((run) => [run.active.map((state) => state.index).join(), run]),
    );
    if (next.size === 0)
      return { ...where(), says: `fails at step ${index + 1}: ${quote(event)} cannot fire in ${where().says}.` };
    if (next.size > MOST_RUNS) return undefined;
    runs = [...next.values()];
  }
  if (!final || runs.some((run) => run.active.includes(final))) return undefined;
  return { ...where(), says: `ends in ${where().says}, and not in ${quote(shownName(final))}.` };
}

/** The runs in which `event` fires: with every guard holding, with none, and with each alone. */
function outcomesOf(run: Run, event: string): Run[] {
  const met = new Set<string>();
  const attempt = (holds: (guard: string) => boolean): Run[] => {
    const copy = run.copy();
    return copy.step(event, (guard) => met.add(guard) && holds(guard)).outcome === "fired" ? [copy] : [];
  };
  const outcomes = attempt(() => true);
  if (met.size > 0) outcomes.push(...attempt(() => false));
  for (const only of [...met].slice(0, MOST_RUNS)) outcomes.push(...attempt((guard) => guard === only));
  return outcomes;
}
