import type { Guards } from "./configuration.ts";

/** Takes one step of a run, and returns where the run then is. */
export type Attempt<Run> = (holds: Guards) => Run;

export interface Search<Run> {
  first: Attempt<Run>;
  /** Is told of each step, and says whether to end the search, or only this run. */
  visit(run: Run): "found" | "drop" | "go-on";
  /** Of several runs with one key, only the first goes on. */
  keyOf(run: Run): string;
  next(run: Run): Iterable<Attempt<Run>>;
  /** What the run's last step has cost, of the `budget` for the whole search. */
  costOf(run: Run): number;
  budget: number;
}

/** One step with one choice of guards. */
interface Trial<Run> {
  attempt: Attempt<Run>;
  /** The guards that do not have their assumed value. */
  flipped: string[];
  /** The guards that are asked first, up to this count, have been varied by other trials. */
  varied: number;
}

/**
 * Tries steps with every value of every guard that they ask, until `visit` has seen enough. Runs that depart least
 * from the assumed values come first, so that one among thirty independent guards is found without trying them all.
 */
export function explore<Run>(search: Search<Run>): "found" | "exhausted" | "over-budget" {
  const seen = new Set<string>();
  let budget = search.budget;
  let trials: Trial<Run>[] = [{ attempt: search.first, flipped: [], varied: 0 }];
  while (trials.length > 0) {
    const withOneMoreFlip: Trial<Run>[] = [];
    for (let trial = trials.pop(); trial; trial = trials.pop()) {
      if (budget < 0) return "over-budget";
      const { run, asked } = perform(trial);
      budget -= 1 + search.costOf(run) + asked.length;
      for (const [index, guard] of asked.entries()) {
        if (index >= trial.varied)
          withOneMoreFlip.push({ ...trial, flipped: [...trial.flipped, guard], varied: index + 1 });
      }
      const verdict = search.visit(run);
      if (verdict === "found") return "found";
      const key = verdict === "go-on" ? search.keyOf(run) : undefined;
      if (key === undefined || seen.has(key)) continue;
      seen.add(key);
      for (const attempt of search.next(run)) {
        trials.push({ attempt, flipped: [], varied: 0 });
        budget--;
      }
    }
    trials = withOneMoreFlip.reverse();
  }
  return "exhausted";
}

/** Within a step, a question has one answer. */
function perform<Run>({ attempt, flipped }: Trial<Run>): { run: Run; asked: string[] } {
  const asked = new Set<string>();
  const run = attempt((name, assumed, fullName = name) => {
    asked.add(fullName);
    return assumed !== flipped.includes(fullName);
  });
  return { run, asked: [...asked] };
}
