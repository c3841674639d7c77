import { printableLines } from "../../model/printable.ts";
import { SECOND } from "../../model/time.ts";
import { namesOf } from "../../statechart/configuration.ts";
import { type Played, stagesOf } from "../../system/running/played.ts";
import { carriedData, changedValues, effectsOf } from "../../system/running/shown-values.ts";
import { describePlayed } from "../describe-run.ts";
import type { TestsFormat } from "../formats.ts";
import type { DerivedTests } from "./derive-tests.ts";
import { describeCoverage, describeMissed } from "./describe-tests.ts";
import { type PytestOptions, testsPytest } from "./tests-pytest.ts";

export type WriteTestsOptions = PytestOptions;

function expectedOf(played: Played, hasWaits: boolean): object[] {
  // An item can also come to a part that has no machine, or that is not in the run. That has no state to expect.
  return played.happened
    .filter(({ from }) => from.length > 0)
    .map((happening) => {
      const { part, event, outcome, from, to } = happening;
      return {
        part: part?.path,
        event,
        outcome,
        from: namesOf(from),
        to: namesOf(to),
        effect: effectsOf(happening).join(", "),
        ...carriedData(happening, played),
        ...changedValues(happening),
        ...(hasWaits && { time: (played.time ?? 0) / SECOND }),
      };
    });
}

/** A run's `steps` are what `simulate` takes, and `expected` has an entry for each of them. */
function testsJson({ model, runs, transitions, fired, cannotFire, undecided, scenarios }: DerivedTests): string {
  const listed = runs.map(({ steps, played }) => {
    const hasWaits = played.some(({ firings }) => firings);
    const ofSteps = played.slice(played.length - steps.length);
    return { steps, expected: ofSteps.map((step) => stagesOf(step).flatMap((stage) => expectedOf(stage, hasWaits))) };
  });
  const answer = { model: model.name, runs: listed, transitions, fired, cannot_fire: cannotFire, undecided, scenarios };
  return `${JSON.stringify(answer, null, 2)}\n`;
}

function testsText(tests: DerivedTests): string {
  const runs = tests.runs.map(({ steps, played }, index) => [
    `Run ${index + 1}:`,
    ...describePlayed(steps, played).map((line) => `    ${line}`),
    "",
  ]);
  return printableLines([...runs.flat(), ...describeMissed(tests), ...describeCoverage(tests)]);
}

export function writeTests(tests: DerivedTests, format: TestsFormat, options: WriteTestsOptions = {}): string {
  if (format === "pytest") return testsPytest(tests, options);
  return format === "json" ? testsJson(tests) : testsText(tests);
}
