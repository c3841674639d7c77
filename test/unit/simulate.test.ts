import { describe, expect, it } from "vitest";
import { connect, onePart, system } from "../support/models.ts";
import { machine, open, stepsOf } from "../support/systems.ts";

const pair = (a, b, root = {}) =>
  system({ a, b }, { edges: [connect("a.out", "b.in"), connect("b.out", "a.in")], ...root });
const told = ({ trace }) =>
  trace.map((entry) =>
    entry.kind === "item" ? `${entry.item_kind} to ${entry.target}: ${entry.outcome}` : `${entry.part}=${entry.to}`,
  );

it("delivers depth first, to a sender that has moved already, and shows a dropped item", () => {
  const model = pair(
    machine("idle > asking: go / ask late", "asking > done: answer"),
    machine("up > spent: ask / answer", "up > up: late"),
  );
  const { steps, final } = open(model).simulate(stepsOf("a.go"));
  expect(told(steps[0])).toEqual([
    "a=asking",
    "ask to b: fired",
    "b=spent",
    "answer to a: fired",
    "a=done",
    "late to b: no_match",
  ]);
  expect(steps[0].trace.slice(0, 2)).toEqual([
    { kind: "transition", part: "a", event: "go", from: ["idle"], to: ["asking"], effect: "send ask late" },
    {
      kind: "item",
      item_kind: "ask",
      source: "a",
      source_port: "out",
      target: "b",
      target_port: "in",
      outcome: "fired",
    },
  ]);
  expect(final).toEqual({ a: ["done"], b: ["spent"] });
});

it("takes guards and maybe-sends as true unless told otherwise, and starts where it is told", () => {
  const { simulate } = open(
    pair(machine("idle > idle: go [ready] / ping?"), machine("off > on: ping", "on > off: ping")),
  );
  const go = (a) => ({ part: "a", event: "go", guards: { a } });
  const { steps } = simulate({
    from: { b: "on" },
    steps: [go({ ready: false }), go({ "send ping? sends ping": false }), go({})],
  });
  expect(steps.map(({ outcome, configuration }) => [outcome, ...configuration.b])).toEqual([
    ["guard_failed", "on"],
    ["fired", "on"],
    ["fired", "off"],
  ]);
});

describe("routes", () => {
  const lamp = machine("off > on: ping");
  const nested = {
    types: {
      Root: { edges: [connect("a.out", "box.in")] },
      Box: { edges: [connect("in", "one.in"), connect("in", "two.in")] },
      Button: machine("up > up: push / ping"),
      Lamp: lamp,
    },
    root: {
      name: "M",
      type: "Root",
      parts: [
        { name: "a", type: "Button" },
        { name: "box", type: "Box", parts: ["one", "two"].map((name) => ({ name, type: "Lamp" })) },
      ],
    },
  };

  it("pass through a relaying port", () => {
    expect(told(open(nested).simulate(stepsOf("a.push")).steps[0]).slice(1)).toEqual([
      "ping to box.one: fired",
      "box.one=on",
      "ping to box.two: fired",
      "box.two=on",
    ]);
    expect(open(nested).reach("box.one=on and box.two=off").answer).toBe("unreachable");
  });

  it("make what comes from outside the asked part an input, and show what leaves it", () => {
    const { reach, simulate } = open(nested);
    expect(reach("one=on and two=off", { viewId: "M.box" }).answer).toBe("unreachable");
    expect(reach("one=on", { viewId: "M.box" }).steps).toEqual([{ part: "", send: "ping", port: "in" }]);
    expect(reach("on", { viewId: "M.box.one" }).steps).toEqual([{ part: "", event: "ping" }]);
    expect(told(simulate(stepsOf("push"), { viewId: "M.a" }).steps[0])).toEqual(["=up", "ping to null: no_match"]);
  });

  it("never lead an item back along a connection that runs both ways", () => {
    const model = system(
      { a: machine("up > sent: go / ping", "sent > echoed: ping"), b: lamp },
      { edges: [connect("a.out", "b.io"), connect("b.io", "a.out")] },
    );
    expect(open(model).simulate(stepsOf("a.go")).final).toEqual({ a: ["sent"], b: ["on"] });
  });

  it("start at a port further down where an action says so", () => {
    const root = { ...machine("up > up: go / ping"), edges: [connect("a.out", "b.in")] };
    root.actions[0].emits[0].part = "a";
    expect(open(system({ a: {}, b: lamp }, root)).reach("b=on").steps).toEqual(stepsOf("go"));
  });
});

it("delivers what the parts send as they start", () => {
  const a = {
    states: [{ name: "up", initial: true, entry_actions: "hello" }],
    actions: [{ name: "hello", emits: "ping" }],
  };
  const { start, final } = open(pair(a, machine("off > on: ping"))).simulate([]);
  expect(told(start)).toEqual(["ping to b: fired", "b=on"]);
  expect(final.b).toEqual(["on"]);
});

it("takes back a step that never ends, and lets a long one end", () => {
  const endless = open(
    pair(machine("idle > busy: go / ping", "busy > busy: pong / ping"), machine("up > up: ping / pong")),
  );
  expect(endless.simulate(stepsOf("a.go"))).toMatchObject({
    steps: [{ outcome: "endless" }],
    final: { a: ["idle"] },
    warnings: [{ code: "endless-step", path: "steps[0]" }],
  });
  const counter = machine(
    "idle > s0: go / ping",
    ...Array.from({ length: 3000 }, (_, at) => `s${at} > s${at + 1}: pong / ping`),
  );
  expect(open(pair(counter, machine("up > up: ping / pong"))).simulate(stepsOf("a.go")).final.a).toEqual(["s3000"]);
});

describe("a computed guard", () => {
  const toggle = machine("off > on: flip", "on > off: flip");

  it("follows the parts below, and cannot be set", () => {
    const root = { ...machine("shut > open: go [lit]"), guards: [{ name: "lit", holds_when: "lamp=on" }] };
    const { simulate, reach } = open(system({ lamp: toggle }, root));
    expect(simulate([{ event: "go", guards: { "": { lit: true } } }])).toMatchObject({
      steps: [{ outcome: "guard_failed" }],
      warnings: [{ code: "computed-guard" }],
    });
    expect(reach("open").steps).toEqual(stepsOf("lamp.flip", "go"));
  });

  it("decides a send after the earlier ones have arrived, and once for all its branches", () => {
    const emits = [{ item_kind: "flip" }, { item_kind: "flip", if: "lit" }, { item_kind: "flip", unless: "lit" }];
    const root = {
      states: [{ name: "up", initial: true }],
      transitions: [{ from: "up", to: "up", event: "go", effect: "act" }],
      actions: [{ name: "act", emits }],
      guards: [{ name: "lit", holds_when: "lamp=on" }],
      edges: [connect("out", "lamp.in")],
    };
    const [step] = open(system({ lamp: toggle }, root)).simulate(stepsOf("go")).steps;
    expect(told(step).filter((text) => text.startsWith("lamp"))).toEqual(["lamp=on", "lamp=off"]);
  });
});

it("tells two inline guards of one part apart", () => {
  const model = pair(machine("s > t: go [<inline>] / ping", "t > u: pong [<inline>]"), machine("up > up: ping / pong"));
  const { reach, simulate } = open(model);
  const { steps } = reach("a=t");
  expect(steps[0].guards).toEqual({ a: { "s on go: <inline>": true, "t on pong: <inline>": false } });
  expect(simulate(steps).final.a).toEqual(["t"]);
  expect(simulate([{ ...steps[0], guards: { a: { "<inline>": false } } }]).final.a).toEqual(["s"]);
});

it.each([
  [{ steps: stepsOf("a.go", "aa.go") }, 'Step 2: there is no part "aa" below "M". Did you mean "a"?'],
  [{ steps: stepsOf("go") }, 'Step 1: "M" has no state machine. Name a `part` that has one, such as "a".'],
  [
    { steps: [{ part: "a", event: "go", guards: { a: { redy: true } } }] },
    '"a" has no guard "redy". Did you mean "ready"?',
  ],
  [{ steps: [{ part: "a", send: "pin" }] }, '"a" sends no item "pin". Did you mean "ping"?'],
  [{ steps: [{ part: "a", send: "ping", port: "ot" }] }, 'from the port "ot" of "a". Did you mean "out"?'],
  [{ steps: [{ part: "a", send: "ping", event: "go" }] }, "either `event` or `send`"],
  [{ steps: [{ start: {} }, { start: {} }] }, "Step 2: only the first step can have `start`"],
  [{ from: { b: "of" }, steps: [] }, '`from`, for "b", names no single state "of". Did you mean "off"?'],
])("refuses %j", (run, message) => {
  expect(() => open(pair(machine("up > up: go [ready] / ping"), machine("off > on: ping"))).simulate(run)).toThrow(
    message,
  );
});

it("warns of an unknown event, and of one that is no input", () => {
  const { warnings } = open(pair(machine("up > up: go / ping"), machine("off > on: ping"))).simulate(
    stepsOf("a.og", "b.ping"),
  );
  expect(warnings).toMatchObject([
    { code: "unknown-event", message: expect.stringContaining('Did you mean "go"?') },
    { code: "not-an-input", path: "steps[1].event" },
  ]);
});

it("tells apart two parts whose names give one path", () => {
  const model = onePart({});
  model.types.Lamp = machine("off > on: flip");
  model.root.parts = [
    { name: "a.b", type: "Lamp" },
    { name: "a", type: "T", parts: [{ name: "b", type: "Lamp" }] },
  ];
  const { reach, simulate } = open(model);
  expect(simulate(reach('"a.b"=on').steps).final).toEqual({ '"a.b"': ["on"], "a.b": ["off"] });
});
