import { describe, expect, it } from "vitest";
import { checkModel, deriveTests } from "../../src/index.ts";
import { machine, verdicts } from "../support/data-machines.ts";
import { connect, onePart, system } from "../support/models.ts";
import { open } from "../support/systems.ts";
import { regions } from "../support/timed-models.ts";

// Past some size, the engine and the search look only at what can matter. These models are just past it.

const range = (length) => [...Array(length).keys()];

describe("a machine with an event for each of many states", () => {
  const lines = range(50).map((at) => `s${at} > s${at + 1}: e${at}`);

  it("is searched to its end, and into a trap", () => {
    const opened = open(
      onePart(
        machine([...lines, "s50 > s0: back", "s25 > lost: slip"], { rules: [{ name: "r", always_reachable: "s0" }] }),
      ),
    );
    expect(opened.reach("s50").steps.map(({ event }) => event)).toEqual(range(50).map((at) => `e${at}`));
    expect(opened.findings("rule-broken")[0].steps.at(-1)).toMatchObject({ event: "slip" });
  });

  it("is still offered each event where any may set off a transition", () => {
    const model = onePart(machine([...lines, "s0 > early: [event.n == 1]"], { semantics: "scxml" }));
    expect(open(model).reach("early").answer).toBe("reachable");
  });

  it("has each of one state's many transitions fired by its tests", () => {
    const { model } = open(onePart(machine(range(40).flatMap((at) => [`a > a: e${at}`, `a > a: go [@g${at}]`]))));
    expect(deriveTests(model)).toMatchObject({ transitions: 80, fired: 80 });
  });
});

it("lets each of many regions take the event that its neighbour raises, in the order of the raises", () => {
  const machines = Object.fromEntries(
    range(70).map((at) => [
      `r${at}`,
      [`a${at} > b${at}: tick / raise e${(at + 1) % 70}`, `b${at} > c${at}: e${at} / last := ${at}`],
    ]),
  );
  const [{ configuration, values }] = regions(machines, { variables: [{ name: "last", initial: -1 }] }).simulate([
    { event: "tick" },
  ]).steps;
  expect(configuration[""]).toEqual(["all", ...range(70).flatMap((at) => [`r${at}`, `c${at}`])]);
  expect(values).toEqual({ last: 0 });
});

it("shows a guard the states of its own moment in a long run of raised events, also when the step is taken again", () => {
  // Every tenth region moves on only if the one before it has done so, and the one after it has not.
  const guard = (at) => (at % 10 === 5 ? `[c${at - 1} and b${at + 1}]` : "");
  const lines = (at) => [`a${at} > b${at}: tick / raise e${at}`, `b${at} > c${at}: e${at} ${guard(at)}`];
  const machines = Object.fromEntries(range(150).map((at) => [`r${at}`, [...lines(at), `c${at} > a${at}: back`]]));
  const { steps } = regions(machines).simulate(["tick", "back", "tick"].map((event) => ({ event })));
  const allIn = (state) => ["all", ...range(150).flatMap((at) => [`r${at}`, `${state}${at}`])];
  expect(steps.map(({ configuration }) => configuration[""])).toEqual([allIn("c"), allIn("a"), allIn("c")]);
});

describe("the derived tests", () => {
  it("fire each transition of many regions that have an event each, and none twice", () => {
    const lines = (at) => [`a${at} > b${at}: e${at}`, `b${at} > a${at}: e${at}`];
    const { model } = regions(Object.fromEntries(range(120).map((at) => [`r${at}`, lines(at)])));
    const { fired, runs } = deriveTests(model);
    expect([fired, runs.flatMap(({ steps }) => steps).length]).toEqual([240, 240]);
  });

  it("need one run for all the parts that a broadcast moves", () => {
    const leaves = Object.fromEntries(range(5).map((at) => [`p${at}`, machine(["off > on: wake"])]));
    const hub = machine(["off > on: go / send wake via out"]);
    const edges = range(5).map((at) => connect("hub.out", `p${at}.in`));
    const { fired, runs } = deriveTests(open(system({ hub, ...leaves }, { edges })).model);
    expect([fired, runs.map(({ steps }) => steps)]).toEqual([6, [[{ part: "hub", event: "go" }]]]);
  });
});

it("judges many rules along a chain, and still finds the one that is broken", () => {
  const parts = Object.fromEntries(range(20).map((at) => [`p${at}`, machine(["off > on: go / send go via out"])]));
  const edges = range(19).map((at) => connect(`p${at}.out`, `p${at + 1}.in`));
  const rules = range(19).map((at) => ({
    name: `r${at}`,
    never: `p${at}=${at === 7 ? "on" : "off"} and p${at + 1}=on`,
  }));
  expect(verdicts(open(system(parts, { edges, rules })))).toEqual(
    range(19).map((at) => (at === 7 ? "failed" : "passed")),
  );
});

it("gives a finding the reason of the first waiver that accepts it, and counts each as used", () => {
  const { model } = open(system({ p: { states: [{ name: "a", initial: true }], events: ["x", "y"] } }));
  const waivers = [
    { code: "unused-event", part: "p", name: "x", reason: "this one" },
    { code: "unused-event", reason: "all" },
    { code: "unused-event", part: "q", reason: "none" },
  ];
  const { waived, unusedWaivers } = checkModel(model, { waivers });
  expect([waived.map(({ reason }) => reason), unusedWaivers]).toEqual([["this one", "all"], [waivers[2]]]);
});
