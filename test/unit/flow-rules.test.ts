import { describe, expect, it } from "vitest";
import { onePart, successionsIn, walk } from "../support/models.ts";
import { chains } from "../support/shapes.ts";

const edges = (type) => successionsIn(walk(onePart(type)).actionView());
const to = (...targets) => targets.map((target, index) => ({ guard: `g${index}`, to: target }));

describe("merge points", () => {
  it("joins each branch at the end of its then chain", () => {
    const type = {
      actions: [{ name: "a", then: "b" }, "b", "c"],
      decisions: [{ name: "d", branches: to("a"), default: "c", merge: "m" }],
      merges: ["m"],
    };
    expect(edges(type)).toEqual(["(start) > d", "a > b", "b > m", "c > m", "d > a [g0]", "d > c", "m > (done)"]);
  });

  it("does not follow sequences", () => {
    const type = {
      actions: ["a", "b"],
      sequences: [{ name: "s", steps: ["a", "b"] }],
      decisions: [{ name: "d", branches: to("a"), merge: "m" }],
      merges: ["m"],
    };
    expect(edges(type)).toEqual(["(start) > d", "a > b", "a > m", "b > (done)", "d > a [g0]", "m > (done)"]);
  });

  it("goes along each branch of an inner decision that has no merge point", () => {
    const decisions = [
      { name: "outer", branches: to("inner"), merge: "m" },
      { name: "inner", branches: to("a", "b") },
    ];
    expect(edges({ actions: ["a", "b"], decisions, merges: ["m"] }).filter((edge) => edge.endsWith("> m"))).toEqual([
      "a > m",
      "b > m",
    ]);
  });

  it("adds nothing for a circle or a return to the decision, and starts no flow at the unreached merge", () => {
    const actions = [
      { name: "spin", then: "spin" },
      { name: "back", then: "d" },
    ];
    const type = { actions, decisions: [{ name: "d", branches: to("spin", "back"), merge: "m" }], merges: ["m"] };
    expect(edges(type)).toEqual([
      "(start) > back",
      "back > d",
      "d > back [g1]",
      "d > spin [g0]",
      "m > (done)",
      "spin > spin",
    ]);
  });

  it("does not lead back an end that follows the merge", () => {
    const type = {
      actions: ["a", "end"],
      decisions: [{ name: "d", branches: to("a", "end"), merge: "m" }],
      merges: [{ name: "m", then: "end" }],
    };
    expect(edges(type)).toEqual(["(start) > d", "a > m", "d > a [g0]", "d > end [g1]", "end > (done)", "m > end"]);
  });
});

describe("start and done", () => {
  it("leaves an action in no flow alone", () => {
    const view = walk(onePart({ actions: ["alone"] })).actionView();
    expect([view.actions.length, view.control_nodes, view.successions]).toEqual([1, [], []]);
  });

  it("frames a sequence of one step", () => {
    expect(edges({ actions: ["a"], sequences: [{ name: "s", steps: ["a"] }] })).toEqual(["(start) > a", "a > (done)"]);
  });

  it("enters only the first of two loops in a row, at its first-declared action", () => {
    const actions = [
      { name: "c", then: "c" },
      { name: "b", then: "a" },
      { name: "a", then: "b" },
    ];
    expect(edges({ actions, successions: [{ from: "a", to: "c" }] }).filter((edge) => edge.includes("("))).toEqual([
      "(start) > b",
    ]);
  });

  it("enters a loop without actions at its decision", () => {
    const type = { merges: [{ name: "m", then: "d" }], decisions: [{ name: "d", default: "m" }] };
    expect(edges(type)).toEqual(["(start) > d", "d > m", "m > d"]);
  });

  it("gives each level its own", () => {
    const inner = (name, then?) => ({ name, then, parent_action: "outer" });
    const view = walk(
      onePart({ actions: [{ name: "outer", then: "last" }, "last", inner("a", "b"), inner("b")] }),
    ).actionView();
    const outer = view.actions.find((action) => action.name === "outer");
    expect(view.control_nodes.map((node) => [node.name, node.parent_action])).toEqual([
      ["done", undefined],
      ["start", undefined],
      ["done", outer.id],
      ["start", outer.id],
    ]);
  });

  it("adds neither to a type that is as written", () => {
    expect(edges({ as_written: true, actions: [{ name: "a", then: "b" }, "b"] })).toEqual(["a > b"]);
  });
});

describe("successions", () => {
  it("draws one that is declared twice once, and two guards to one action twice", () => {
    const type = {
      actions: [{ name: "a", then: "b" }, "b"],
      successions: [{ from: "a", to: "b" }],
      decisions: [{ name: "d", branches: to("a", "a") }],
    };
    expect(edges(type)).toEqual(["(start) > d", "a > b", "b > (done)", "d > a [g0]", "d > a [g1]"]);
  });

  it("enters a fork_join at its fork and leaves it at its join", () => {
    const type = {
      actions: ["a", "b", "c"],
      fork_joins: [{ name: "f", branches: [["b"], []] }],
      successions: [
        { from: "a", to: "f" },
        { from: "f", to: "c" },
      ],
    };
    expect(edges(type)).toEqual([
      "(start) > a",
      "a > f__fork",
      "b > f__join",
      "c > (done)",
      "f__fork > b",
      "f__fork > f__join",
      "f__join > c",
    ]);
  });

  it("walks a loop of 100,000 actions", () => {
    const actions = Array.from({ length: 100_000 }, (_, index) => ({
      name: `a${index}`,
      then: `a${(index + 1) % 100_000}`,
    }));
    expect(walk(onePart({ actions })).outline.parts[0].size).toBe(200_002);
  });
});

it("gives the views of chains of 100,000 states and of 100,000 actions", () => {
  const { states, actions } = chains(100_000);
  expect(walk(states).stateView().transitions.length).toBe(99_999);
  expect(walk(actions).actionView().successions.length).toBe(100_001);
});
