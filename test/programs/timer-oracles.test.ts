import { describe, expect, it } from "vitest";
import { WRITERS } from "../../src/formats/write-model.ts";
import { reach } from "../../src/index.ts";
import { onePart, rootPart } from "../support/models.ts";
import { seededRandom } from "../support/random-models.ts";
import {
  asScxml,
  asType,
  asXState,
  forScion,
  randomTimedMachine,
  randomTimedSteps,
  statesOf,
} from "../support/random-timers.ts";
import { machineIn, runHere, runInScion, runInXState } from "../support/run-written.ts";
import { open } from "../support/systems.ts";
import { described, load } from "../support/xstate-modules.ts";

const SEEDS = 20 * Number(process.env.SEEDS ?? 1);
const CASES = Array.from({ length: SEEDS }, (_, seed) => {
  const random = seededRandom(seed);
  return { seed, regions: randomTimedMachine(random), steps: randomTimedSteps(random, 24) };
});
const LIMITS = { configurations: 5000 };
const seen = (run) => run.map(({ states, values: { n, mode } }) => ({ states, n, mode }));

const READ = {
  XState({ regions, steps }) {
    const [machine] = load(asXState(regions));
    return { model: described(machine), theirs: runInXState(machine, steps) };
  },
  async SCION({ regions, steps }) {
    const model = asScxml(forScion(regions));
    return { model, theirs: await runInScion(model, steps) };
  },
};

describe.each(Object.keys(READ))("a machine with timers that is written for %s", (engine) => {
  it("has the same states and values here after each step and wait", async () => {
    let moved = 0;
    for (const each of CASES) {
      const { model, theirs } = await READ[engine](each);
      expect(seen(runHere(model, each.steps)), `seed ${each.seed}`).toEqual(seen(theirs));
      if (each.steps.some(({ wait }, index) => wait && theirs[index].values.n !== theirs[index + 1].values.n)) moved++;
    }
    expect(moved).toBeGreaterThan(0.8 * SEEDS);
  });

  it("is never proved unable to do what it did there, and plays each run that a search finds", async () => {
    const answers = { reachable: 0, unreachable: 0, unknown: 0 };
    for (const each of CASES.filter(({ regions }) => regions.length === 1)) {
      const { model, theirs } = await READ[engine](each);
      const opened = open(model);
      const { states, values } = theirs.at(-1);
      const last = statesOf(each.regions).findLast(({ name }) => states.includes(name)).name;
      for (const [state, n] of [
        [last, values.n],
        [statesOf(each.regions).at(-1).name, 3],
      ]) {
        const { answer, steps } = reach(opened.model, { condition: `${state} and n == ${n}` }, LIMITS);
        const holds = (states, values) => states.includes(state) && values.n === n;
        answers[answer]++;
        if (answer === "unreachable")
          expect(
            theirs.filter(({ states, values }) => holds(states, values)),
            `seed ${each.seed}`,
          ).toEqual([]);
        if (answer !== "reachable") continue;
        const { start, steps: taken } = opened.simulate(steps);
        const end = taken.at(-1) ?? start;
        expect(holds(end.configuration[""], end.values), `seed ${each.seed}`).toBe(true);
      }
    }
    expect(answers.reachable).toBeGreaterThan(SEEDS / 4);
    expect(answers.unreachable).toBeGreaterThan(0);
  });
});

describe.each([
  ["scxml", "scxml", runInScion],
  ["xstate-js", "xstate", (text, steps) => runInXState(machineIn(text), steps)],
])("timers, periods and delayed sends that are written as %s", (format, semantics, runThere) => {
  it("run in that engine as they do here, and again when they are read back", async () => {
    let compared = 0;
    for (const { seed, regions, steps } of CASES) {
      const model = onePart(asType(format === "scxml" ? forScion(regions) : regions, semantics));
      const { text, warnings } = WRITERS[format](rootPart(model));
      const ours = seen(runHere(model, steps));
      expect(warnings, `seed ${seed}`).toEqual([]);
      expect(seen(await runThere(text, steps)), `seed ${seed}`).toEqual(ours);
      const back = format === "scxml" ? text : WRITERS.xstate(rootPart(model)).text;
      expect(seen(runHere(back, steps)), `seed ${seed}`).toEqual(ours);
      compared++;
    }
    expect(compared).toBe(SEEDS);
  });
});
