import { describe, expect, it } from "vitest";
import { seededRandom } from "../support/random-models.ts";
import { open } from "../support/systems.ts";
import { described, load } from "../support/xstate-modules.ts";

const INNER = `createMachine({ id: "inner", initial: "x", states: { x: { on: { turn: "y" } }, y: { on: { turn: "z" } }, z: { type: "final" } } })`;
const child = ({
  entry = "[]",
  more = "",
} = {}) => `createMachine({ id: "child", initial: "a", context: { n: 0 }, states: {
  a: { entry: ${entry}, on: { next: "h.last", quit: "over" }, ${more} },
  h: { initial: "b", on: { back: "a" }, states: { last: { type: "history" },
    b: { on: { next: { target: "c", actions: assign({ n: ({ context }) => (context.n + 1) % 3 }) } } },
    c: { invoke: { id: "inner", src: ${INNER}, onDone: "b" } } } },
  over: { type: "final" } } })`;
const parent = ({
  src = child(),
  onDone = '"finished"',
  more = "",
} = {}) => `createMachine({ id: "parent", initial: "idle", states: {
  idle: { on: { start: "working" } },
  working: { invoke: { id: "job", src: ${src}, onDone: ${onDone} }, ${more}
    on: { cancel: "idle", again: { target: "working", reenter: true }, stay: "working" } },
  finished: { on: { start: "working" } } } })`;
const opened = (source) => open(described(load(source)[0]));

const namesIn = (value = {}) =>
  typeof value === "string" ? [value] : Object.entries(value).flatMap(([name, inner]) => [name, ...namesIn(inner)]);

describe("an invoked machine", () => {
  it("starts, restarts, is cancelled and ends as in XState", () => {
    const [createActor, machine] = load("createActor", parent());
    const ours = open(described(machine));
    const inputs = [
      ...["start", "start", "cancel", "again", "stay"].map((event) => ({ part: "", event })),
      ...["next", "next", "next", "next", "back", "quit"].map((event) => ({ part: "child", event })),
      ...["turn", "turn", "turn"].map((event) => ({ part: "child.inner", event })),
    ];
    const seen = new Set();
    for (let seed = 0; seed < 30; seed++) {
      const random = seededRandom(seed);
      const steps = Array.from({ length: 40 }, () => random.pick(inputs));
      const top = createActor(machine).start();
      const actors = () => {
        const { job } = top.getSnapshot().children;
        return { "": top, child: job, "child.inner": job?.getSnapshot().children.inner };
      };
      for (const [index, { configuration, values }] of ours.simulate(steps).steps.entries()) {
        actors()[steps[index].part]?.send({ type: steps[index].event });
        const theirs = Object.entries(actors()).map(([part, actor]) => [part, namesIn(actor?.getSnapshot().value)]);
        expect(configuration, `seed ${seed}, step ${index}`).toEqual(Object.fromEntries(theirs));
        expect(values["child.n"]).toBe(actors().child?.getSnapshot().context.n ?? 0);
        seen.add(JSON.stringify([configuration, values]));
      }
    }
    expect(seen.size).toBeGreaterThan(10);
  });

  it.each([
    ["idle and child=a", "unreachable"],
    ["working and child=over", "unreachable"],
    ["child=a and child.inner=x", "unreachable"],
    ["child.inner=y and child.n == 2", "reachable"],
    ["finished", "reachable"],
  ])("makes %s %s", (condition, answer) => {
    expect(opened(parent()).reach(condition).answer).toBe(answer);
  });

  it("gives no finding where all is well", () => {
    expect(
      opened(parent())
        .findings()
        .filter(({ severity }) => severity !== "note"),
    ).toEqual([]);
  });

  it("that ends as it starts leaves no time in its state", () => {
    const machine = opened(
      parent({ src: 'createMachine({ id: "child", initial: "f", states: { f: { type: "final" } } })' }),
    );
    expect(["working", "finished"].map((state) => machine.reach(state).answer)).toEqual(["unreachable", "reachable"]);
  });

  it.each([
    ["is sent an event", { more: 'entry: sendTo("job", { type: "next" }),' }, "send each other"],
    ["sends one", { src: child({ entry: 'sendTo("#_parent", { type: "cancel" })' }) }, "send each other"],
    [
      "sends one by hand",
      { src: child({ entry: '({ system }) => system.get("top").send({ type: "cancel" })' }) },
      "send each other",
    ],
    ["has its output read", { onDone: '{ guard: ({ event }) => event.output.ok, target: "finished" }' }, "`output`"],
    [
      "races a delay that is not known",
      { src: child({ more: 'after: { 900: "h" }' }), more: 'after: { soon: "idle" },' },
      "timers",
    ],
  ])("that %s has no certain run, and keeps its proofs", (_, options, cause) => {
    const machine = opened(parent(options));
    const { answer, caveats } = machine.reach("child=a");
    expect([answer, caveats.join()]).toEqual(["unknown", expect.stringContaining(cause)]);
    expect(["idle and child=a", "working"].map((each) => machine.reach(each).answer)).toEqual([
      "unreachable",
      "reachable",
    ]);
  });
});
