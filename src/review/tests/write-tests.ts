import { namesOf } from "../../statechart/configuration.ts";
import type { Played } from "../../system/running/play.ts";
import { effectsOf } from "../../system/running/shown-values.ts";
import { describePlayed } from "../describe-run.ts";
import type { TestsFormat } from "../formats.ts";
import type { DerivedTests } from "./derive-tests.ts";
import { describeCoverage, describeMissed } from "./describe-tests.ts";
import { testsPytest } from "./tests-pytest.ts";

export interface WriteTestsOptions {
  /** For pytest: the model, as `file.py:Root` or `package.module:Root`. */
  target?: string;
}

function expectedOf({ happened }: Played): object[] {
  return happened.map((happening) => {
    const { part, event, outcome, from, to } = happening;
    return {
      part: part?.path,
      event,
      outcome,
      from: namesOf(from),
      to: namesOf(to),
      effect: effectsOf(happening).join(", "),
    };
  });
}

/** A run's `steps` are what `simulate` takes, and `expected` has an entry for each of them. */
function testsJson({ model, runs, transitions, fired, cannotFire, undecided, scenarios }: DerivedTests): string {
  const listed = runs.map(({ steps, played }) => ({
    steps,
    expected: played.slice(played.length - steps.length).map(expectedOf),
  }));
  const answer = { model: model.name, runs: listed, transitions, fired, cannot_fire: cannotFire, undecided, scenarios };
  return `${JSON.stringify(answer, null, 2)}\n`;
}

function testsText(tests: DerivedTests): string {
  const runs = tests.runs.map(({ steps, played }, index) => [
    `Run ${index + 1}:`,
    ...describePlayed(steps, played).map((line) => `    ${line}`),
    "",
  ]);
  return `${[...runs.flat(), ...describeMissed(tests), ...describeCoverage(tests)].join("\n")}\n`;
}

export function writeTests(tests: DerivedTests, format: TestsFormat, { target }: WriteTestsOptions = {}): string {
  if (format === "pytest") return testsPytest(tests, target);
  return format === "json" ? testsJson(tests) : testsText(tests);
}
