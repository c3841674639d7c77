import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { prepareModel } from "../../src/ingest/prepare-model.ts";
import { simulate } from "../../src/library.ts";
import { walkModel } from "../../src/walker/walk-model.ts";
import { ROOT } from "../support/paths.ts";

// test/support/record_opensysml.py has recorded the states and values that OpenSysML has after each step.

const FOLDER = join(ROOT, "test/fixtures/opensysml");
const read = (file) => readFileSync(join(FOLDER, file), "utf8");
const NAMES = readdirSync(FOLDER).flatMap((file) => /^(.+)\.sysml$/.exec(file)?.[1] ?? []);

function recordedRuns(name) {
  const runs = [];
  for (const line of read(`${name}.jsonl`).trim().split("\n")) {
    const { step, ...after } = JSON.parse(line);
    if (step) runs.at(-1).steps.push({ step, after });
    else runs.push({ start: after, steps: [] });
  }
  return runs;
}

it.each(NAMES)("gives the states and values of OpenSysML after each step of %s.sysml", (name) => {
  const prepared = prepareModel(read(`${name}.sysml`), { root: "Main" });
  expect(prepared).toMatchObject({ ok: true, warnings: [] });
  const asRecorded = recorder(prepared.value);
  const runs = recordedRuns(name);
  expect(runs).toHaveLength(3);
  for (const { start, steps } of runs) {
    const run = simulate(prepared.value, { steps: steps.map(({ step }) => step) });
    expect(asRecorded(run.start)).toEqual(start);
    for (const [index, { step, after }] of steps.entries())
      expect(asRecorded(run.steps[index]), `step ${index + 1}: ${JSON.stringify(step)}`).toEqual(after);
  }
});

/** OpenSysML lists only the innermost active states, and names each without those around it. */
function recorder(model) {
  const states = [...walkModel(model).records.values()].flatMap((records) => records.states);
  const parents = new Set(states.map(({ parent_state }) => parent_state));
  const outer = new Set(states.filter(({ stable_id }) => parents.has(stable_id)).map(({ name }) => name));
  const innermost = (active) => active.map((state) => state.split(".").at(-1)).filter((name) => !outer.has(name));
  return ({ configuration, values = {} }) => ({
    states: Object.fromEntries(Object.entries(configuration).map(([part, active]) => [part, innermost(active).sort()])),
    values,
  });
}
