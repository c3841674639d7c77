import { describe, expect, it } from "vitest";
import { findInModel } from "../../src/index.ts";
import { connect, example, onePart, prepare, system, walk } from "../support/models.ts";
import { randomModel, seededRandom } from "../support/random-models.ts";
import { hub } from "../support/shapes.ts";

const findingsOf = (model) => findInModel(prepare(model, { name: "M" }).value);
const named = (type, code) =>
  findingsOf(onePart(type)).flatMap((finding) => (finding.code === code ? finding.name : []));
const start = { name: "a", initial: true };
const go = (from, to, more = {}) => ({ from, to, event: "go", ...more });
const inside = (parent_state, name, initial = false) => ({ name, parent_state, initial });

it.each([
  "pump-station.yaml",
  "assistant-tiers.yaml",
  "mind.yaml",
  "helpdesk-agent.yaml",
  "elevator.mmd",
  "release-process.md",
])("has at most notes on %s", (file) => {
  expect(findingsOf(example(file)).filter((finding) => finding.severity !== "note")).toEqual([]);
});

it.each([
  ["unreachable-state", ["x", "y"], { states: [start, "x", "y"], transitions: [go("x", "y"), go("y", "x")] }],
  [
    "unreachable-state",
    ["never"],
    { states: [start, "p", inside("p", "first", true), inside("p", "never")], transitions: [go("a", "p")] },
  ],
  [
    "unreachable-state",
    ["first"],
    {
      states: [start, "p", "b", inside("p", "first", true), inside("p", "direct")],
      transitions: [go("a", "direct"), go("p", "b")],
    },
  ],
  [
    "unreachable-state",
    [],
    {
      states: [
        start,
        { name: "p", is_parallel: true },
        inside("p", "r"),
        inside("p", "s"),
        inside("r", "r1"),
        inside("s", "s1", true),
      ],
      transitions: [go("a", "r1")],
    },
  ],
  [
    "dead-end-state",
    ["b"],
    { states: [start, "b", { name: "c", kind: "final" }], transitions: [go("a", "b"), go("a", "c", { event: "end" })] },
  ],
  ["dead-end-state", [], { states: [start, inside("a", "x", true)], transitions: [go("a", "a")] }],
  ["no-initial-state", ["x"], { states: ["x"] }],
  ["no-initial-state", ["a"], { states: [start, inside("a", "x")] }],
  ["ambiguous-transition", ["a"], { states: [start, "b"], transitions: [go("a", "a"), go("a", "b")] }],
  ["ambiguous-transition", [], { states: [start, "b"], transitions: [go("a", "a", { priority: 1 }), go("a", "b")] }],
  [
    "ambiguous-transition",
    [],
    { states: [start, "b"], transitions: [go("a", "a", { guard: "g" }), go("a", "b", { guard: "h" })] },
  ],
  ["unused-event", ["idle"], { states: [start], events: ["go", "idle"], transitions: [go("a", "a")] }],
  [
    "unused-guard",
    ["idle"],
    { guards: ["g", "idle"], actions: ["x"], decisions: [{ name: "d", branches: [{ guard: "g", to: "x" }] }] },
  ],
  [
    "unused-action",
    ["idle"],
    {
      states: [{ ...start, entry_action: "enter" }],
      actions: ["idle", "enter", "effect"],
      transitions: [go("a", "a", { effect: "effect" })],
    },
  ],
  [
    "shadowed-branch",
    ["d"],
    { actions: ["x", "y"], decisions: [{ name: "d", branches: [{ to: "x" }, { guard: "g", to: "y" }] }] },
  ],
  [
    "unreachable-action",
    ["y"],
    { actions: ["x", "y"], decisions: [{ name: "d", branches: [{ to: "x" }], default: "y" }] },
  ],
  [
    "decision-without-default",
    ["d"],
    { actions: ["x"], decisions: [{ name: "d", branches: [{ guard: "g", to: "x" }] }] },
  ],
  [
    "endless-flow",
    ["x"],
    {
      actions: [
        { name: "x", then: "y" },
        { name: "y", then: "x" },
      ],
    },
  ],
])("finds %s in %j", (code, names, type) => {
  expect(named(type, code)).toEqual(names);
});

it("finds an item that arrives and is neither taken nor passed on", () => {
  const edges = [connect("a.out", "relay.in"), connect("relay.in", "deaf.in")];
  const findings = findingsOf(system({ a: { item_kinds: ["k"] }, relay: {}, deaf: {} }, { edges }));
  expect(findings).toMatchObject([{ code: "item-not-accepted", part: "M.deaf", name: "k" }]);
});

describe("scenarios", () => {
  const machine = {
    states: [start, "b", "c"],
    transitions: [go("a", "b", { guard: "g" }), go("a", "c", { guard: "h" })],
  };
  const verdict = (scenario) =>
    findingsOf(onePart({ ...machine, scenarios: [{ name: "s", ...scenario }] })).find(
      ({ code }) => code === "scenario-fails",
    )?.message;

  it("pass if some choice of guards lets them", () => {
    expect([verdict({ events: ["go"], final: "b" }), verdict({ events: ["go"], final: "c" })]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it("name the step that cannot fire, the wrong end, or the state that does not exist", () => {
    expect(verdict({ events: ["go", "go"] })).toContain('step 2: "go" cannot fire in "b"');
    expect(verdict({ events: ["go"], final: "a" })).toContain('ends in "b", and not in "a"');
    expect(verdict({ initial: "nowhere" })).toContain('"nowhere", which does not exist');
  });
});

it("points at elements that the views have, and counts what it lists", () => {
  for (let seed = 0; seed < 100; seed++) {
    const model = randomModel(seededRandom(seed));
    const findings = findingsOf(model);
    const walked = walk(model);
    for (const { part_id, element_id, view } of findings) {
      expect(
        JSON.stringify(view === "state" ? walked.stateView(part_id) : walked.actionView(part_id)),
        `seed ${seed}`,
      ).toContain(`"id":"${element_id}"`);
    }
    // An upload counts what each part has by itself.
    const own = findings.filter(({ code }) => !/^(item-dropped|deadlock|endless-cascade|.*-never-.*)$/.test(code));
    expect(Object.values(prepare(model).value.findings).reduce((sum, count) => sum + count)).toBe(own.length);
  }
});

// This takes about a second. Work that grows with the square of the ports takes minutes, and passes the time limit.
it("checks a part with 10,000 ports", () => {
  const lost = findingsOf(hub(10_000)).filter(({ code }) => code === "item-not-accepted");
  expect(new Set(lost.map(({ part }) => part)).size).toBe(10_000);
});
