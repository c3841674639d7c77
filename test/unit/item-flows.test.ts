import { describe, expect, it } from "vitest";
import { connect, flawsOf, namesIn, system, walk } from "../support/models.ts";

const flows = (model) =>
  walk(model)
    .actionView()
    .item_flows.map((flow) => `${flow.source_path} > ${flow.target_path}: ${flow.item_kind}`);
const arrows = (view) =>
  view.item_flows.map(({ source, target }) => `${namesIn(view).get(source)} > ${namesIn(view).get(target)}`).sort();
const reactsTo = (event, ...effects) => ({
  states: effects.map((_, index) => `s${index}`),
  actions: effects,
  transitions: effects.map((effect, index) => ({ from: `s${index}`, to: "s0", event, effect })),
});

describe("a connection with `carrying`", () => {
  const edges = [connect("a.out", "b.in", "k")];
  it.each([
    ["the sender declares it", { item_kinds: ["k"] }, {}, {}],
    ["the sender emits it", { actions: [{ name: "x", emits: "k" }] }, {}, {}],
    ["the receiver declares it", {}, { item_kinds: ["k"] }, {}],
    ["the receiver lists an event of that name", {}, { events: ["k"] }, {}],
    ["the receiver has a transition on it", {}, reactsTo("k", "take"), {}],
    ["its owner declares it", {}, {}, { item_kinds: ["k"] }],
  ])("is a flow where %s", (_, a, b, owner) => {
    expect(flows(system({ a, b }, { ...owner, edges }))).toEqual(["a.out > b.in: k"]);
  });

  it("is no flow where nobody knows the kind", () => {
    expect(flows(system({ a: { item_kinds: ["other"] }, b: {} }, { edges }))).toEqual([]);
  });
});

it("carries, without `carrying`, all that is not emitted only on other ports", () => {
  const emits = ["any", { port: "out", item_kind: "here" }, { port: "side", item_kind: "there" }];
  const a = { item_kinds: ["declared", "there"], actions: [{ name: "x", emits }] };
  expect(flows(system({ a, b: {} }, { edges: [connect("a.out", "b.in")] }))).toEqual([
    "a.out > b.in: any",
    "a.out > b.in: declared",
    "a.out > b.in: here",
  ]);
});

it("passes a kind on from the port where it arrives, once, even round a ring", () => {
  const edges = [
    connect("a.out", "b.in"),
    connect("b.in", "c.in"),
    connect("c.in", "b.in"),
    connect("b.in", "c.power", "power"),
    connect("a.out", "b.in", "k"),
  ];
  expect(flows(system({ a: { item_kinds: ["k"] }, b: {}, c: {} }, { edges }))).toEqual([
    "a.out > b.in: k",
    "b.in > c.in: k",
    "c.in > b.in: k",
  ]);
});

describe("in the view", () => {
  const sender = {
    actions: [
      { name: "x", emits: "k" },
      { name: "y", emits: { port: "out", item_kind: "k" } },
      { name: "z", emits: { port: "side", item_kind: "k" } },
    ],
  };
  const edges = [connect("a.out", "b.in")];

  it("runs from each emitting action to each effect", () => {
    expect(arrows(walk(system({ a: sender, b: reactsTo("k", "p", "q") }, { edges })).actionView())).toEqual([
      "x > p",
      "x > q",
      "y > p",
      "y > q",
    ]);
  });

  it("has stand-ins where there is no such action", () => {
    const { actions } = walk(system({ a: { item_kinds: ["k"] }, b: {} }, { edges })).actionView();
    expect(actions).toMatchObject([
      { action_type: "send", stand_in: true, parent_part: "a" },
      { action_type: "accept", stand_in: true, parent_part: "b" },
    ]);
  });

  it("brings the far end along as external", () => {
    const view = walk(system({ a: sender, b: reactsTo("k", "p") }, { edges })).actionView("M.b");
    expect(view.actions.map(({ name, external }) => [name, external]).sort()).toEqual([
      ["p", undefined],
      ["x", true],
      ["y", true],
    ]);
    expect(flawsOf(view)).toEqual([]);
  });

  it("hides an effect-only action unless a flow ends on it", () => {
    const b = { ...reactsTo("k", "p"), actions: ["p", "quiet"] };
    b.transitions.push({ from: "s0", to: "s0", event: "tick", effect: "quiet" });
    const model = walk(system({ a: { item_kinds: ["k"] }, b }, { edges }));
    const names = (request) =>
      model
        .actionView("M.b", request)
        .actions.filter((action) => action.effect_only)
        .map((action) => action.name);
    expect([names({}), names({ hideEffectOnly: true })]).toEqual([["p", "quiet"], ["p"]]);
  });
});

it("marks a flow as inferred unless a known action sends its item, there or further back", () => {
  const edges = [
    connect("sensor.out", "hub.in"),
    connect("hub.in", "display.in"),
    connect("clock.out", "display.tick"),
  ];
  const parts = {
    sensor: { actions: [{ name: "report", emits: "reading" }] },
    clock: { item_kinds: ["tick"] },
    hub: {},
    display: {},
  };
  const marks = (path) =>
    walk(system(parts, { edges }))
      .actionView(path)
      .item_flows.map((flow) => [flow.source_path, flow.inferred]);
  expect(marks("M.display")).toEqual([
    ["clock.out", true],
    ["hub.in", undefined],
  ]);
});

it("draws an item from the action of a part further up that sends it", () => {
  const root = {
    actions: [{ name: "drive", emits: { part: "a", port: "out", item_kind: "x" } }],
    edges: [connect("a.out", "b.in")],
  };
  const view = walk(system({ a: {}, b: {} }, root)).actionView("M.b");
  expect(view.actions.find(({ id }) => id === view.item_flows[0].source)).toMatchObject({
    name: "drive",
    external: true,
  });
  expect(flawsOf(view)).toEqual([]);
});
