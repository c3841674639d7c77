import { quote } from "../../model/diagnostic.ts";
import type { ChartState } from "../../statechart/chart.ts";
import { namesOf } from "../../statechart/configuration.ts";
import { type Attempt, explore } from "../../statechart/explore.ts";
import type { Input } from "../inputs.ts";
import { outcomeOf, type Played, record } from "../running/play.ts";
import { type Answer, type Choose, type RunStep, startOf, stepOf } from "../running/run.ts";
import { Runner } from "../running/runner.ts";
import { quoteStates, type SystemPart } from "../system-part.ts";
import type { Entry, Expectation } from "./expectation.ts";
import type { StatesOf } from "./match-step.ts";
import { type Mismatch, matchStep, missingEntry, type Progress } from "./match-step.ts";

/** A run that follows a scenario, as far as its last step. */
export interface ScenarioRun {
  previous?: ScenarioRun;
  played: Played;
  steps: RunStep[];
  progress: Progress | Mismatch;
  /** The members' configuration, and the owner's active states in it. */
  values: Int32Array;
  owner: readonly ChartState[];
}

export interface SearchResult {
  result: "found" | "exhausted" | "over-budget";
  /** The run that passes, or else the one that came furthest. */
  run: ScenarioRun;
  /** Absent if the run passes. */
  mismatch?: Mismatch;
  doubts: string[];
}

/** Looks for values of the guards, and places for the unlisted inputs, with which the scenario passes. */
export function searchRuns(expectation: Expectation, budget: number, countsLeaving: boolean): SearchResult {
  const { system, parts, initial } = expectation;
  const runner = new Runner(system, parts, { keepsAll: true });
  const { members } = runner;
  const activeIn = (part: SystemPart): readonly ChartState[] => {
    const member = members.get(part);
    return member ? members.configurationOf(member).active : [];
  };
  const statesOf = (part: SystemPart): string => quoteStates(activeIn(part));

  function attempt(previous?: ScenarioRun, input?: Input): Attempt<ScenarioRun> {
    return (holds) => {
      const answers = new Map<string, Answer>();
      const choose: Choose = (question) => {
        const key = `${question.part.order} ${question.fullName}`;
        const answer = answers.get(key) ?? [question, holds(key, question.assumed)];
        answers.set(key, answer);
        return answer[1];
      };
      if (previous) members.values.set(previous.values);
      const played = record(runner, input, () =>
        input
          ? runner.run(runner.tasksOf(input), choose)
          : runner.start(choose, initial && new Map([[system.top, [initial]]])),
      );
      const owner = activeIn(system.top);
      const steps = input
        ? [stepOf(input, [...answers.values()])]
        : startOf([...answers.values()], initial && { "": namesOf(owner) });
      const before = previous?.progress ?? { entries: 0, items: 0 };
      const progress = matchStep(expectation, before, played, { countsLeaving, statesOf });
      return { previous, played, steps, progress, values: members.values.slice(), owner };
    };
  }

  let best: (Omit<SearchResult, "result" | "doubts"> & { rank: number }) | undefined;
  function consider(run: ScenarioRun, mismatch: Mismatch, bonus: number): void {
    const rank = mismatch.entries + mismatch.items + bonus;
    if (!best || rank > best.rank) best = { run, mismatch, rank };
  }

  const result = explore<ScenarioRun>({
    first: attempt(),
    visit(run) {
      const { progress, played, previous } = run;
      const isIdle = previous && !("says" in progress) && rankOf(progress) === rankOf(previous.progress);
      if ("says" in progress || (isIdle && outcomeOf(played) !== "fired")) {
        const mismatch = "says" in progress ? progress : missingEntry(expectation, progress, played.happened, statesOf);
        // An input that was only tried on the chance explains nothing, unless it came near.
        if (isTelling(expectation, run, mismatch)) consider(run, mismatch, 0.5);
        return "drop";
      }
      const mismatch = lacking(expectation, run, statesOf);
      if (mismatch) consider(run, mismatch, 0);
      else best = { run, rank: Number.POSITIVE_INFINITY };
      return mismatch ? "go-on" : "found";
    },
    keyOf: ({ progress, values }) => `${progress.entries} ${progress.items} ${values.join()}`,
    next: (run) => inputsToTry(expectation, run.progress).map((input) => attempt(run, input)),
    costOf: ({ values, played }) => values.length + played.happened.length,
    budget,
  });
  const { run, mismatch } = best as NonNullable<typeof best>;
  return { result, run, mismatch, doubts: [...runner.reactions.doubts] };
}

function rankOf({ entries, items }: Progress): number {
  return entries + items;
}

function isTelling({ entries }: Expectation, { previous, played }: ScenarioRun, mismatch: Mismatch): boolean {
  if (!previous || played.ending !== "done" || rankOf(mismatch) > rankOf(previous.progress)) return true;
  const expected = entries[mismatch.entries];
  const isExpected = (each?: Partial<Entry>): boolean =>
    each?.part === expected?.part && each?.event === expected?.event;
  return expected !== undefined && played.happened.some(isExpected);
}

/** What a run that has gone well so far still lacks. */
function lacking(expectation: Expectation, run: ScenarioRun, statesOf: StatesOf): Mismatch | undefined {
  const { entries, itemKinds = [], final, system } = expectation;
  const { progress, played, owner } = run;
  if (progress.entries < entries.length) return missingEntry(expectation, progress, played.happened, statesOf);
  const item = itemKinds[progress.items];
  if (item !== undefined)
    return {
      ...progress,
      says: `fails at item ${progress.items + 1}: ${quote(item)} should come, and nothing more is sent.`,
    };
  if (!final || owner.includes(final)) return undefined;
  const where = owner.map(({ name }) => quote(name)).join(", ");
  return { ...progress, says: `ends in ${where}, and not in ${quote(final.name)}.`, part: system.top };
}

/** The inputs that could lead to what is expected next. The last is tried first. */
function inputsToTry({ system, entries, itemKinds, listsAll, unlisted }: Expectation, progress: Progress): Input[] {
  const { inputs } = system;
  const offers = new Map<string, Input>();
  const kinds = new Set([itemKinds?.[progress.items]]);
  // In tg-model's order, an input is listed after all the items that it causes.
  for (let index = progress.entries; index < entries.length; index++) {
    const { part, event } = entries[index] as Entry;
    kinds.add(event);
    if (!listsAll || !inputs.isDelivered(part, event)) offers.set(`${part.order} ${event}`, { part, event });
    if (!inputs.canArrive(part, event)) break;
  }
  const sends = inputs.sends.filter(({ event }) => kinds.has(event));
  return [...unlisted, ...sends.toReversed(), ...[...offers.values()].reverse()];
}
