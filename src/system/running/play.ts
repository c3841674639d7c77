import { type Diagnostic, type Path, warning } from "../../model/diagnostic.ts";
import { RequestError } from "../../model/request-error.ts";
import type { Input } from "../inputs.ts";
import type { System } from "../system.ts";
import { hasMachine } from "../system-part.ts";
import { readRun } from "./read-run.ts";
import type { Run } from "./run.ts";
import { type Ending, type Happening, MOST_TASKS, Runner } from "./runner.ts";

export const STEP_OUTCOMES = ["fired", "no_match", "guard_failed", "endless"] as const;

/** What one step of a run did. */
export interface Played {
  /** Absent for the start. */
  input?: Input;
  happened: Happening[];
  ending: Ending;
}

export const ENDINGS: Record<Exclude<Ending, "done">, string> = {
  endless: "items trigger each other without end",
  restless: "the machine never comes to rest",
  "too-long": `it delivers more than ${MOST_TASKS.toLocaleString("en")} items`,
};

const MOST_HAPPENINGS = 1_000_000;

/** A send has fired if any receiver has. */
export function outcomeOf({ input, happened, ending }: Played): (typeof STEP_OUTCOMES)[number] {
  if (ending !== "done") return "endless";
  if (!input) return "fired";
  const outcomes = happened.slice(0, input.arrivals ? undefined : 1).map(({ outcome }) => outcome);
  return (
    STEP_OUTCOMES.find((outcome) => outcome !== "no_match" && outcomes.some((each) => each === outcome)) ?? "no_match"
  );
}

/** Takes a step, and keeps what happens in it. */
export function record(runner: Runner, input: Input | undefined, take: () => Ending): Played {
  const happened: Happening[] = [];
  runner.trace = happened;
  const ending = take();
  runner.trace = undefined;
  return { input, happened, ending };
}

/** Runs the whole system through a user's steps, and tells of the start and of each. Returns the run's warnings. */
export function play(system: System, run: Run, tell: (played: Played, runner: Runner) => void): Diagnostic[] {
  const { from, chooseAtStart, steps, warnings } = readRun(system, run);
  const runner = new Runner(system, system.parts.filter(hasMachine), { keepsAll: true });
  let happenings = 0;
  function finish(played: Played, at: Path): void {
    happenings += played.happened.length;
    if (happenings > MOST_HAPPENINGS) {
      const most = MOST_HAPPENINGS.toLocaleString("en");
      throw new RequestError("query-too-large", `The run delivers more than ${most} items. Send fewer steps.`);
    }
    if (played.ending !== "done") {
      // tg-model too puts each part back when an effect does not return.
      runner.undo();
      warnings.push(warning("endless-step", at, `The step was cut off and taken back: ${ENDINGS[played.ending]}.`));
    }
    tell(played, runner);
  }

  const started = record(runner, undefined, () => runner.start(chooseAtStart, from));
  finish(started, ["from"]);
  for (const { index, input, choose } of steps) {
    const played = record(runner, input, () => runner.run(runner.tasksOf(input), choose));
    finish(played, ["steps", index]);
  }
  return [...warnings, ...Array.from(runner.reactions.doubts, (doubt) => warning("uncertain", [], doubt))];
}
