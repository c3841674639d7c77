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

/** Our run, up to the first step of which we say that XState may break its own rules there. */
function certainRun(machine, steps) {
  const run = machine.simulate(steps);
  const isUncertain = run.warnings?.some(({ code, message }) => code === "uncertain" && /history state/.test(message));
  return isUncertain && steps.length > 0 ? certainRun(machine, steps.slice(0, -1)) : run;
}

it("runs random machines with data to the states and values that XState gives", () => {
  const cases = Array.from({ length: SEEDS }, (_, seed) => randomMachine(seededRandom(seed)));
  const [createActor, ...machines] = load("createActor", ...cases.map(({ source }) => source));
  let compared = 0;
  for (const [seed, { source, steps }] of cases.entries()) {
    const theirs = runInXState(createActor, machines[seed], steps);
    // Nothing is compared after a step that does not end, and each further one could take seconds.
    const endless = theirs.findIndex(({ status }) => status === "error");
    const asked = endless < 0 ? steps : steps.slice(0, endless);
    const { start, steps: taken } = certainRun(open(described(machines[seed])), asked);
    let isWhole = taken.length === steps.length;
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

it.each([
  [
    "beside a transition that leaves its source",
    `type: "parallel", states: {
      left: { initial: "a", states: { a: { on: { go: "last" } }, b: { id: "b" }, last: { type: "history" } } },
      right: { on: { go: "#b" } } }`,
  ],
  [
    "whose default lies in one region",
    `initial: "p", states: { last: { id: "last", type: "history", target: "p.left.b" }, p: { type: "parallel", states: {
      left: { initial: "a", states: { a: { on: { next: "c" } }, b: {}, c: { on: { go: "#last" } } } },
      right: { initial: "x", states: { x: { on: { next: "y" } }, y: {} } } } } }`,
  ],
])("claims nothing after a transition to a history state %s", (_, keys) => {
  const [createActor, machine] = load("createActor", `createMachine({ ${keys} })`);
  const { _nodes } = runInXState(createActor, machine, [{ event: "next" }, { event: "go" }]).at(-1);
  const inRegions = _nodes.filter(({ parent }) => parent?.type === "compound").map(({ parent }) => parent);
  expect(new Set(inRegions).size, "XState has two siblings active").toBeLessThan(inRegions.length);
  const { answer, caveats } = open(described(machine)).reach("b");
  expect([answer, caveats.join()]).toEqual(["unknown", expect.stringContaining("history state")]);
});

it.each([
  "assign(() => ({}))",
  "assign(({ context }) => (context.n > 5 ? { n: 0 } : {}))",
  "enqueueActions(({ context, enqueue }) => { if (context.n < 5) enqueue.assign({ n: 0 }); })",
])("never rests, as XState does not, where an `always` runs %s", (action) => {
  const [createActor, machine] = load(
    "createActor",
    `createMachine({ context: { n: 0 }, initial: "a", states: { a: { on: { go: "b" } }, b: { always: { actions: ${action} } } } })`,
  );
  expect(runInXState(createActor, machine, [{ event: "go" }])[1].error.message).toContain("Infinite loop");
  expect(open(described(machine)).findings("endless-cascade")).toMatchObject([{ severity: "error" }]);
});

it("knows a loop of `always` to be endless while the events that it raises pile up", () => {
  const [createActor, machine] = load(
    "createActor",
    `createMachine({ initial: "a", states: { a: { on: { go: "b" } },
      b: { always: { target: "c", actions: raise({ type: "go" }) } }, c: { always: "b" } } })`,
  );
  expect(runInXState(createActor, machine, [{ event: "go" }])[1].error.message).toContain("Infinite loop");
  expect(open(described(machine)).findings("endless-cascade")).toMatchObject([{ severity: "error" }]);
});

it("runs a long queue to its end, though each event leaves the states and values as they were", () => {
  const raises = `Array(300).fill(raise({ type: "idle" }))`;
  const [machine] = load(
    `createMachine({ initial: "a", states: { a: { on: { go: { target: "b", actions: [...${raises}, raise({ type: "end" })] } } },
      b: { on: { idle: { target: "b", reenter: true }, end: "c" } }, c: {} } })`,
  );
  expect(open(described(machine)).simulate([{ event: "go" }]).steps).toMatchObject([
    { outcome: "fired", configuration: { "": ["c"] } },
  ]);
});

it("claims nothing after a transition from inside a parallel state to its history state, which is empty", () => {
  const [createActor, machine] = load(
    "createActor",
    `createMachine({ initial: "p", states: { p: { type: "parallel", states: {
      a: { on: { go: "last" } }, b: {}, last: { type: "history" } } } } })`,
  );
  const { _nodes } = runInXState(createActor, machine, [{ event: "go" }]).at(-1);
  expect(_nodes.slice(1).map(({ key }) => key)).toEqual(["a", "b"]);
  expect(open(described(machine)).simulate([{ event: "go" }]).warnings).toMatchObject([
    { code: "uncertain", message: expect.stringContaining("history state") },
  ]);
});
