import { expect, it } from "vitest";
import { seededRandom } from "../support/random-models.ts";
import { randomMachine } from "../support/random-xstate.ts";
import { open } from "../support/systems.ts";
import { described, load } from "../support/xstate-modules.ts";

const SEEDS = 80 * Number(process.env.SEEDS ?? 1);
const MOST_MICROSTEPS = 200;

const namesIn = (value) =>
  typeof value === "string" ? [value] : Object.entries(value).flatMap(([name, inner]) => [name, ...namesIn(inner)]);

/** As a variable holds it, which has no -0. */
function valueAt(context, name) {
  const value = name.split(".").reduce((object, key) => object?.[key], context) ?? null;
  if (typeof value === "number") return value + 0;
  return typeof value === "object" && value !== null ? "[object]" : value;
}

/** XState's snapshots at the start and after each step, up to the first step that does not end. */
function runInXState(createActor, machine, steps) {
  machine.options = { maxIterations: MOST_MICROSTEPS };
  const actor = createActor(machine);
  actor.subscribe({ error: () => {} });
  const snapshots = [actor.start().getSnapshot()];
  for (const { event, data } of steps) {
    if (actor.getSnapshot().status === "active") actor.send({ type: event, ...data });
    snapshots.push(actor.getSnapshot());
  }
  return snapshots;
}

it("runs random machines with data to the states and values that XState gives", () => {
  const cases = Array.from({ length: SEEDS }, (_, seed) => randomMachine(seededRandom(seed)));
  const [createActor, ...machines] = load("createActor", ...cases.map(({ source }) => source));
  let compared = 0;
  for (const [seed, { source, steps }] of cases.entries()) {
    const theirs = runInXState(createActor, machines[seed], steps);
    const { start, steps: taken } = open(described(machines[seed])).simulate(steps);
    let isWhole = true;
    for (const [index, ours] of [start, ...taken].entries()) {
      const { status, value, context } = theirs[index];
      const where = `seed ${seed}, step ${index}: ${source}`;
      if (status === "error") {
        isWhole = false;
        if (index > 0) expect(ours.outcome, where).toBe("endless");
        break;
      }
      expect(ours.configuration[""].toSorted(), where).toEqual(namesIn(value).sort());
      expect(Object.keys(ours.values), where).toEqual(
        expect.arrayContaining(["n", "m", "on", "mode", "last", "box.size"]),
      );
      const names = Object.keys(ours.values);
      expect(ours.values, where).toEqual(Object.fromEntries(names.map((name) => [name, valueAt(context, name)])));
    }
    if (isWhole) compared++;
  }
  expect(compared).toBeGreaterThan(0.7 * SEEDS);
});
