import { describe, expect, it } from "vitest";
import { machine, serious, verdicts } from "../support/data-machines.ts";
import { connect, prepare, walk } from "../support/models.ts";
import { open } from "../support/systems.ts";
import { fischer, regions, timed, timedBundle } from "../support/timed-models.ts";

const DOOR = machine(["shut > open: push", "open > shut: +5s", "open > open: push"]);
const N = { variables: [{ name: "n", initial: 0 }] };
const told = (opened, steps) =>
  opened.simulate(steps).steps.map(({ time, configuration }) => `${time} ${Object.values(configuration).flat()}`);

describe("a simulation", () => {
  it("fires a timer when it falls due, and starts it again when its state is entered again", () => {
    const steps = [{ event: "push" }, { wait: "3 s" }, { event: "push" }, { wait: "4999 ms" }, { wait: "1 min" }];
    expect(told(timed(DOOR), steps)).toEqual(["0 open", "3 open", "3 open", "7.999 open", "67.999 shut"]);
    expect(timed(DOOR).simulate(steps).steps[4].trace).toMatchObject([{ to: ["shut"], time: 8 }]);
  });

  it("lets what a step offers come ahead of a timer that is due at the end of its wait", () => {
    expect(told(timed(DOOR), [{ event: "push" }, { wait: "5 s", event: "push" }])).toEqual(["0 open", "5 open"]);
  });

  it("fires a window at its end, or where a step names it", () => {
    const opened = timed(machine(["a > b: +2s..5s"]));
    const event = "after 2 s to 5 s in a";
    expect(told(opened, [{ wait: "4 s" }, { wait: "1 s" }])).toEqual(["4 a", "5 b"]);
    expect(told(opened, [{ wait: "2 s", event }])).toEqual(["2 b"]);
    expect(opened.simulate([{ event }]).warnings).toMatchObject([{ code: "timer-not-due" }]);
  });

  it("spends a timer whose guards do not hold", () => {
    const opened = timed(machine(["a > b: +1s [n == 1]", "a > c: +1s [n == 2]"], N));
    expect(opened.simulate([{ wait: "1 h" }]).final).toEqual({ "": ["a"] });
    expect(opened.reach("b or c").answer).toBe("unreachable");
  });

  it("gives a periodic event at its period, and a delayed send once unless it is cancelled", () => {
    const ticking = machine(["a > a: tick / n := n + 1"], { ...N, events: [{ name: "tick", every: "250 ms" }] });
    expect(timed(ticking).simulate([{ wait: "2 s" }]).steps[0].values).toEqual({ n: 8 });
    const alarm = timed(
      machine([
        "off > on: arm / send ring to self after 2 s as bell",
        "on > off: stop / cancel bell",
        "on > rung: ring",
        "off > late: ring",
      ]),
    );
    expect(told(alarm, [{ event: "arm" }, { wait: "2 s" }])).toEqual(["0 on", "2 rung"]);
    expect(alarm.reach("late").answer).toBe("unreachable");
  });

  it("takes a delay from each part's own value", () => {
    const type = machine(["a > b: +pause"], { variables: [{ name: "pause", initial: 1, unit: "s" }] });
    const parts = [
      { name: "x", type: "T" },
      { name: "y", type: "T", values: { pause: 3 } },
    ];
    const opened = open({ types: { T: type, Top: {} }, root: { name: "M", type: "Top", parts } });
    expect(told(opened, [{ wait: "2 s" }])).toEqual(["2 b,a"]);
    expect(opened.reach("x=a and y=b").answer).toBe("unreachable");
  });
});

describe("a wrong time", () => {
  it.each([
    ["5 sec", 'The time "5 sec" has the unknown unit "sec". Write ms, s, min or h.'],
    [5, 'The time "5" has no unit. Write ms, s, min or h.'],
    ["-1 s", 'The time "-1 s" is negative.'],
    [["5 s", "2 s"], "The window is empty: it ends before it begins."],
  ])("is an error with its place: %j", (after, message) => {
    const type = { ...DOOR, transitions: [{ from: "shut", to: "open", after }] };
    expect(prepare(timedBundle(type), { name: "M" }).errors).toMatchObject([
      { code: "invalid-time", message, path: "types.Top.transitions[0].after" },
    ]);
  });
});

describe("a search", () => {
  it("knows a timeout that can never win", () => {
    const opened = timed(machine(["a > b: +1s", "a > c: +2s", "b > a: back", "c > a: back"]));
    expect(opened.reach("c").answer).toBe("unreachable");
    expect(serious(opened)).toEqual(["warning state-never-reached c"]);
    expect(opened.reach("b").steps).toEqual([{ wait: "1 s" }]);
  });

  it("lets an input start a timer between two expiries", () => {
    const parts = { slow: machine(["a > b: +10min"]), fast: machine(["a > b: go", "b > c: +5ms"]) };
    const opened = timed({}, parts);
    for (const condition of ["slow=b and fast=b", "slow=a and fast=c"]) {
      const { answer, steps, configurations } = opened.reach(condition);
      const final = Object.entries(opened.simulate(steps).final).map(([part, [state]]) => `${part}=${state}`);
      expect([answer, final.join(" and "), configurations < 10]).toEqual(["reachable", condition, true]);
    }
  });

  it("lets what falls on one instant come in any order, unless the format fixes it", () => {
    const parts = { x: machine(["a > b: +1s"]), y: machine(["a > b: +1s"]) };
    const { steps } = timed({}, parts).reach("x=a and y=b");
    expect(timed({}, parts).simulate(steps).final).toEqual({ x: ["a"], y: ["b"] });
    const sends = machine(["a > b: go / send x to self after 1 s; send y to self after 1 s", "b > c: x", "b > d: y"]);
    expect(timed(sends).reach("d").answer).toBe("reachable");
    expect(timed({ ...sends, semantics: "scxml" }).reach("d").answer).toBe("unreachable");
  });

  it("leaves out a timer that cannot affect the question", () => {
    const opened = timed({}, { blink: machine(["on > off: +5ms", "off > on: +5ms"]), slow: machine(["a > b: +1min"]) });
    expect(opened.reach("slow=b")).toEqual({ answer: "reachable", steps: [{ wait: "1 min" }], configurations: 2 });
  });

  it("leaves out one in a region that nothing else can see, and a tick that changes nothing", () => {
    const slow = ["a > b: +1min"];
    const blinking = regions({ slow, light: ["on > off: +5ms / n := 1 - n", "off > on: +5ms"] }, N);
    expect(blinking.reach("b")).toEqual({ answer: "reachable", steps: [{ wait: "1 min" }], configurations: 2 });
    expect(blinking.reach("b and off and n == 0").answer).toBe("reachable");
    const counting = regions(
      { slow, meter: ["on > on: tick / n := n + 1"] },
      { ...N, events: [{ name: "tick", every: "1 ms" }] },
    );
    expect(counting.reach("b").configurations).toBe(2);
  });

  it("keeps one whose region takes an event ahead of another, or is tested", () => {
    const light = ["on > off: +1s", "off > on: +1s"];
    expect(regions({ light, slow: ["a > b: go [off]"] }).reach("b").answer).toBe("reachable");
    expect(
      regions(
        { light: ["on > off: +1s", "off > on: go / raise lit"], slow: ["a > b: lit"] },
        { events: [{ name: "lit", internal: true }] },
      ).reach("b").answer,
    ).toBe("reachable");
  });

  it.each([
    [2, 3, "passed"],
    [3, 3, "failed"],
    [599_999, 600_000, "passed"],
    [600_000, 600_000, "failed"],
  ])("judges Fischer's lock with the delay %i and the wait %i", (delay, wait, verdict) => {
    expect(verdicts(open(fischer(3, delay, wait)))).toEqual([verdict]);
  });

  it("finds timers that keep time from passing, but not those that only may fire at once", () => {
    const opened = timed(machine(["idle > a: go", "a > b: +0s", "b > a: +0s"]));
    const [finding] = opened.findings("endless-cascade");
    expect(finding).toMatchObject({
      severity: "error",
      name: "a",
      steps: [{ event: "go" }, { wait: "0 s" }],
      loop_from: 1,
    });
    expect(opened.simulate(finding.steps).steps[1].outcome).toBe("endless");
    expect(serious(timed(machine(["a > b: +0s..1s", "b > a: +0s"])))).toEqual([]);
  });

  it("sees a deadlock beside a clock that ticks, and none that a timer ends", () => {
    const deadlocks = (line) => {
      const a = machine(["waiting > waiting: ping / send pong via out", line], {
        events: [{ name: "tick", every: "1 s" }],
      });
      const b = machine(["waiting > sent: pong", "sent > waiting: +1s / send ping via out"]);
      const ports = ["in", "out"];
      const edges = [connect("a.out", "b.in"), connect("b.out", "a.in")];
      return timed({ edges }, { a: { ...a, ports }, b: { ...b, ports } }).findings("deadlock").length;
    };
    expect(deadlocks("waiting > waiting: tick")).toBe(1);
    expect(deadlocks("waiting > waiting: tick / send pong via out")).toBe(0);
  });
});

describe("a scenario", () => {
  const verdictOn = (type, scenario) => timed({ ...type, scenarios: [{ name: "s", ...scenario }] }).scenarios()[0];
  const named = (event, from, to, after) => ({ from, to, event, after });
  const race = {
    ...machine(["a > a: stay", "b > c: on"]),
    transitions: [named("soon", "a", "b", "1 s"), named("late", "a", "c", "2 s")],
  };

  it("waits for a timer that has no event", () => {
    const { verdict, steps } = verdictOn(machine(["a > b: go", "b > c: +5s", "c > d: stop"]), {
      events: ["go", "stop"],
      final: "d",
    });
    expect([verdict, steps]).toMatchObject(["passed", [{ event: "go" }, { wait: "5 s" }, { event: "stop" }]]);
  });

  it("lists a timer's event, and fails where that timer can never win", () => {
    expect(verdictOn(race, { events: ["soon"] }).verdict).toBe("passed");
    expect(verdictOn(race, { events: ["late"] })).toMatchObject({
      verdict: "failed",
      message: expect.stringContaining('Instead "M" takes "soon"'),
    });
  });

  it("lists all of a periodic event's ticks, or none", () => {
    const type = machine(["a > b: tick", "b > c: tick", "c > d: go"], { events: [{ name: "tick", every: "1 s" }] });
    const verdicts = [["go"], ["tick", "go"], ["tick", "tick", "go"]].map(
      (events) => verdictOn(type, { events }).verdict,
    );
    expect(verdicts).toEqual(["passed", "failed", "passed"]);
  });
});

it("draws two timers between the same states as two arrows, each with its delay", () => {
  const model = walk(timedBundle(machine(["a > b: +1s [@ready]", "a > b: +2s..5s", "b > a: +27s.."])));
  expect(model.stateView().transitions.map(({ trigger }) => trigger)).toEqual([
    "after 1 s",
    "after 2 s to 5 s",
    "after 27 s or more",
  ]);
});
