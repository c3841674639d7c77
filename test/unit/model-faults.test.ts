import { describe, expect, it } from "vitest";
import { prepareModel, walkModel } from "../../src/index.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { connect, errorsOf, onePart, prepare, system, toggle, walk } from "../support/models.ts";

it("reports every error at once, each with its line and column", () => {
  const { errors } = prepare(`types:
  T:
    states: [{name: idle, initial: true}, {name: busy, initial: true}, idle]
    transitions:
      - {from: idle, to: bussy, when: x, guard: y}
      - {from: idle}
root: {name: M, type: U}
`);
  expect(errors.map(({ code, line, column }) => `${line}:${column} ${code}`).sort()).toEqual([
    "3:56 multiple-initial-states",
    "3:72 duplicate-name",
    "5:22 dangling-reference",
    "5:33 when-and-guard",
    "6:9 missing-key",
    "7:17 dangling-reference",
  ]);
  expect(errors.map((error) => error.message)).toContain('There is no state "bussy". Did you mean "busy"?');
});

it.each([
  ["actions[0].then", { actions: [{ name: "a", then: "x" }] }],
  ["decisions[0].branches[0].to", { decisions: [{ name: "d", branches: [{ to: "x" }] }] }],
  ["decisions[0].default", { decisions: [{ name: "d", default: "x" }] }],
  ["decisions[0].merge", { decisions: [{ name: "d", merge: "x" }] }],
  ["merges[0].then", { merges: [{ name: "m", then: "x" }] }],
  ["fork_joins[0].branches[0][0]", { fork_joins: [{ name: "f", branches: [["x"]] }] }],
  ["sequences[0].steps[0]", { sequences: [{ name: "s", steps: ["x"] }] }],
  ["successions[0].to", { actions: ["a"], successions: [{ from: "a", to: "x" }] }],
  ["transitions[0].effect", { states: ["s"], transitions: [{ from: "s", to: "s", effect: "x" }] }],
  ["transitions[0].targets[0]", { states: ["s"], transitions: [{ from: "s", targets: ["x"] }] }],
  ["transitions[0].effects[0]", { states: ["s"], transitions: [{ from: "s", to: "s", effects: ["x"] }] }],
  ["states[0].entry_actions[0]", { states: [{ name: "s", entry_actions: "x" }] }],
  ["initial_transitions[0].to", { initial_transitions: [{ to: "x" }] }],
  ["states[0].parent_state", { states: [{ name: "s", parent_state: ["x"] }] }],
  ["edges[0].source.path[0]", { edges: [connect("x.out", "in")] }],
])("finds a dangling reference at %s", (path, type) => {
  expect(errorsOf(onePart(type))).toEqual([`dangling-reference at types.T.${path}`]);
});

it.each([
  ["duplicate-name at types.T.decisions[0]", { actions: ["x"], decisions: ["x"] }],
  ["duplicate-name at types.T.events[1]", { events: ["e", "e"] }],
  ["wrong-kind at types.T.decisions[0].merge", { actions: ["a"], decisions: [{ name: "d", merge: "a" }] }],
  [
    "duplicate-id at types.T.transitions[1]",
    {
      states: ["s"],
      actions: ["a"],
      transitions: [
        { from: "s", to: "s" },
        { from: "s", to: "s", effect: "a" },
      ],
    },
  ],
  [
    "conflicting-targets at types.T.transitions[0].targets",
    { states: ["a", "b"], transitions: [{ from: "a", targets: ["a", "b"] }] },
  ],
  [
    "conflicting-keys at types.T.transitions[0].targets",
    { states: ["a", "b"], transitions: [{ from: "a", to: "a", targets: ["b"] }] },
  ],
  [
    "conflicting-keys at types.T.transitions[0].else",
    { states: ["a"], transitions: [{ from: "a", to: "a", guard: "g", else: true }] },
  ],
  ["wrong-kind at types.T.states[0].deep", { states: [{ name: "s", deep: true }] }],
  [
    "wrong-kind at types.T.initial_transitions[0].to",
    { states: ["a", "b"], initial_transitions: [{ parent_state: "a", to: "b" }] },
  ],
  ["invalid-value at types.T.states[0].name", { states: [""] }],
  ["invalid-value at types.T.states[0].name", { states: ["\ud800"] }],
  ["invalid-value at types.T.states[0].initial", { states: [{ name: "s", initial: "perhaps" }] }],
])("reports %s", (error, type) => {
  expect(errorsOf(onePart(type))).toEqual([error]);
});

it("reports repeated part names and ids", () => {
  const part = (name, stable_id?) => ({ name, type: "T", stable_id });
  const root = { ...part("M", "one"), parts: [part("a"), part("a"), part("b", "one")] };
  expect(errorsOf({ types: { T: {} }, root })).toEqual([
    "duplicate-name at root.parts[1].name",
    "duplicate-id at root.parts[2].stable_id",
  ]);
});

it.each([
  ["unknown-key", { colour: "red" }],
  ["repeated-step", { actions: ["a"], sequences: [{ name: "s", steps: ["a", "a"] }] }],
  [
    "repeated-transition",
    {
      states: ["s"],
      transitions: [
        { from: "s", to: "s" },
        { from: "s", to: "s" },
      ],
    },
  ],
  ["undeclared-name", { states: ["s"], events: ["go"], transitions: [{ from: "s", to: "s", event: "og" }] }],
  ["dangling-reference", { states: ["s"], scenarios: [{ name: "boot", final: "x" }] }],
  ["missing-detail", { decisions: ["d"] }],
])("warns of %s", (code, type) => {
  expect(walk(onePart(type)).warnings.map((warning) => warning.code)).toEqual([code]);
});

it("walks a bundle through the package's exports", () => {
  const walked = walkModel(prepareModel(JSON.stringify(toggle())).value);
  expect([...walked.records.values()][0].transitions).toMatchObject([{ trigger: "go", guard: "ready", effect: "" }]);
  expect(prepareModel(JSON.stringify(onePart({ states: ["a", "a"] }))).errors).toMatchObject([
    { code: "duplicate-name" },
  ]);
});

describe("limits", () => {
  const refusal = (model, limits = {}) =>
    prepare(model, { limits: { ...DEFAULT_LIMITS, ...limits } }).errors?.[0].message;
  const nestedParts = (levels) => {
    let root = { name: "p", type: "T" };
    for (let level = 1; level < levels; level++) root = { name: "p", type: "T", parts: [root] };
    return { types: { T: {} }, root };
  };
  const nestedStates = (levels) =>
    onePart({
      states: Array.from({ length: levels }, (_, index) => ({
        name: `s${index}`,
        parent_state: index ? `s${index - 1}` : undefined,
      })),
    });

  it("counts records after types are applied to parts", () => {
    const T = { states: Array.from({ length: 1001 }, (_, index) => `s${index}`) };
    const parts = Array.from({ length: 1000 }, (_, index) => ({ name: `p${index}`, type: "T" }));
    expect(refusal({ types: { T }, root: { name: "M", type: "T", parts } })).toMatch(/1,000,000 \(MAX_RECORDS\)/);
    expect([refusal(toggle(), { records: 3 }), refusal(toggle(), { records: 2 })]).toEqual([
      undefined,
      expect.stringContaining("MAX_RECORDS"),
    ]);
  });

  it("counts item flows", () => {
    const model = system({ a: { item_kinds: [..."abcdefgh"] }, b: {} }, { edges: [connect("a.out", "b.in")] });
    expect(refusal(model, { records: 7 })).toContain("MAX_RECORDS");
  });

  it.each([nestedParts, nestedStates])("allows 100 levels and no more (%#)", (nested) => {
    expect([refusal(nested(100)), refusal(nested(101))]).toEqual([
      undefined,
      expect.stringContaining("100 (MAX_NESTING)"),
    ]);
  });

  it("allows 1,000 characters in a name and no more", () => {
    const named = (length) => onePart({ states: ["x".repeat(length)] });
    expect([refusal(named(1000)), refusal(named(1001))]).toEqual([
      undefined,
      expect.stringContaining("1,000 (MAX_NAME_LENGTH)"),
    ]);
  });

  it.each([
    ["MAX_NESTING", "[".repeat(1e6)],
    ["MAX_NESTING", `a: ${"[".repeat(1e6)}`],
    ["MAX_RECORDS", `[${"{},".repeat(2_100_000)}{}]`],
    [
      "MAX_ALIAS_EXPANSION",
      `a0: &a0 [x]\n${Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join("\n")}`,
    ],
    ["MAX_ALIAS_EXPANSION", "root: &a {name: M, parts: [*a]}"],
  ])("refuses a document past %s", (setting, text) => {
    expect(refusal(text)).toContain(setting);
  });
});
