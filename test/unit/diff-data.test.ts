import { describe, expect, it } from "vitest";
import * as z from "zod";
import { makeTable } from "../../src/index.ts";
import { typeSchema } from "../../src/model/bundle.ts";
import { fieldsFor } from "../../src/model/fields.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { compareModels } from "../../src/review/diff/compare-models.ts";
import { describeDifference, SIGNS } from "../../src/review/diff/describe-diff.ts";
import { listDifferences } from "../../src/review/diff/list-differences.ts";
import { openModel } from "../../src/system/opened-model.ts";
import { DIALER } from "../support/dialer.ts";
import { connect, onePart, prepare } from "../support/models.ts";

function read(model) {
  const { value, errors } = prepare(model);
  expect(errors).toBeUndefined();
  return value;
}

const changes = (before, after) =>
  listDifferences(openModel(read(before)), openModel(read(after))).map(
    (each) => `${SIGNS[each.change]} ${each.part}: ${describeDifference(each)}`,
  );

it.each([
  ["limit: 2", "limit: 4", "~ Dialer: variable limit (initial: 2 → 4)"],
  ["initial: 3", "initial: 4", "~ Dialer: variable limit (initial_of_type: 3 → 4)"],
  ["initial: 0", "initial: 1", "~ Dialer: variable tries (initial: 0 → 1)"],
  ["[0, 100]", "[0, 90]", "~ Dialer: variable signal (range: [0,100] → [0,90])"],
  [
    "variables:",
    "variables:\n      - {name: on, initial: false}",
    '+ Dialer: variable on (type: "boolean", initial: false)',
  ],
  ["[true, false]", "[true]", "~ Dialer: field dial.urgent (values: [true,false] → [true])"],
  [
    "> 20 or",
    "> 30 or",
    "~ Dialer: transition idle → calling on dial (if: signal > 20 or event.urgent → signal > 30 or event.urgent)",
  ],
  ["tries < limit", "tries <= limit", "~ Dialer: guard may_retry (holds_when: tries < limit → tries <= limit)"],
  ["tries := 0", "tries := 1", "~ Dialer: action begin (do: tries := 0 → tries := 1)"],
  ["tries > 3", "tries > 4", "~ Dialer: rule bounded (never: tries > 3 → tries > 4)"],
])("lists the edit of `%s` once, with the old and the new", (before, after, line) => {
  expect(changes(DIALER, DIALER.replace(before, after))).toEqual([line]);
});

it("takes other spaces, brackets and comments in code for no change", () => {
  const respelled = DIALER.replace("signal > 20 or", "(signal>20)  OR")
    .replace("tries < limit", "tries<limit")
    .replace("tries > 3", "(tries>3)")
    .replace("tries + 1", "tries+1 # one more\n");
  expect(changes(DIALER, respelled)).toEqual([]);
});

it("shows where two long programs differ", () => {
  const version = (last) => DIALER.replace("tries := 0", `${"tries := 0; ".repeat(50)}tries := ${last}`);
  expect(changes(version(1), version(2))).toEqual([expect.stringMatching(/do: ….*:= 1 → ….*:= 2\)$/)]);
});

it("lists the `if` of an initial transition, and of one that is drawn like another", () => {
  const version = (limit, gap = " ") =>
    onePart({
      semantics: "xstate",
      variables: [{ name: "x", initial: 0 }],
      states: ["a"],
      initial_transitions: [{ to: "a", if: `x <${gap}${limit}` }],
      transitions: ["x > 9", `x >${gap}${limit}`].map((text) => ({
        from: "a",
        to: "a",
        event: "go",
        guard: "<inline>",
        if: text,
      })),
    });
  expect(changes(version(1), version(2))).toEqual([
    "~ M: transition (start) → a (if: x < 1 → x < 2)",
    "~ M: transition a → a on go, again (if: x > 1 → x > 2)",
  ]);
  expect(changes(version(1), version(1, ""))).toEqual([]);
});

describe("opaque code", () => {
  const version = (line, more = {}) =>
    onePart({
      states: [{ name: "a", initial: true }],
      guards: [{ name: "g", holds_when: `opaque("m.py:${line}: it reads a dict")`, code: "abc", ...more }],
      actions: [{ name: "act", do: `fail "ValueError at m.py:${line}"` }],
      transitions: [{ from: "a", to: "a", event: "go", guard: "g", effect: "act" }],
    });

  it("has not changed where only its line has", () => {
    expect(changes(version(3), version(4))).toEqual([]);
    expect(changes(version(3), version(4, { code: "def" }))).toEqual([expect.stringContaining("code edited")]);
  });

  it("has a caveat where it may read a file", () => {
    const model = openModel(read(version(3, { reads_files: true })));
    expect(compareModels(model, model).diff.caveats.at(-1)).toContain('"g" may read a file');
  });
});

describe("each key of a type", () => {
  /** The first entry of each list is the one that is edited. */
  const BASE = {
    variables: [{ name: "v" }],
    states: ["lone", { name: "a", initial: true }, "b", { name: "outer" }, { name: "inner", parent_state: "outer" }],
    initial_transitions: [{ to: "inner", parent_state: "outer" }],
    transitions: [
      { from: "a", to: "b" },
      { from: "b", to: "a", event: "e" },
    ],
    actions: [{ name: "act", emits: [{ item_kind: "k" }] }, "a", "b"],
    decisions: [{ name: "d", branches: [{ to: "a" }] }],
    merges: ["spare", "m"],
    fork_joins: [{ name: "f", branches: [["a"]] }],
    control_nodes: [{ name: "split", type: "fork" }],
    sequences: [{ name: "s", steps: ["a"] }],
    successions: [{ from: "b", to: "m" }],
    item_kinds: ["k"],
    events: [{ name: "e" }],
    guards: ["g"],
    ports: ["p", "q", "a"],
    scenarios: ["tour"],
    rules: [{ name: "r", never: "a" }],
    requirements: ["spare", "need", "a"],
    allocations: [{ requirement: "need" }],
    held_as: [{ name: "v", unit: "m" }],
    constraints: [{ requirement: "need", name: "c", verdict: "passed", values: [{ name: "x", value: "1" }] }],
    edges: [connect("p", "q")],
  };
  /** Entries in the place of the base's first, where a key needs others beside it or does not go with them. */
  const OTHER_ENTRIES = {
    states: [
      { name: "lone", invokes: [{ src: "job" }] },
      { name: "lone", kind: "history", parent_state: "outer" },
    ],
    initial_transitions: [{ targets: ["inner"] }, { to: "inner" }],
    variables: [{ name: "v", initial: 0 }],
    transitions: [{ from: "a", targets: [] }],
    events: [{ name: "e", fields: [{ name: "x" }] }],
    rules: [
      { name: "r", always_reachable: "b" },
      { name: "r", reachable: "b" },
      { name: "r", after: "b", never: "a" },
      { name: "r", whenever: "b", eventually: "a" },
    ],
  };
  const VALUES = [
    true,
    "a",
    "b",
    "outer",
    "m",
    "new",
    "true",
    "raise e",
    "1 s",
    ["e"],
    "",
    1,
    [0, 1],
    ["a"],
    ["b"],
    ["a", "n"],
    [["a"]],
    [["b"]],
    [["", "e"]],
  ];

  /** Each key's path, with a 0 for a list's entry, and the words that it can have. */
  function keysOf(schema, path = []) {
    if (schema.items?.properties) return keysOf(schema.items, [...path, 0]);
    if (!schema.properties) return [{ key: path.join("."), path, words: schema.enum ?? [] }];
    return Object.entries(schema.properties).flatMap(([key, inner]) => keysOf(inner, [...path, key]));
  }
  const schema = z.toJSONSchema(typeSchema(DEFAULT_LIMITS, fieldsFor("exact")), { unrepresentable: "any" });
  const keys = keysOf(schema).filter(({ words }) => words.length !== 1);

  function withValue(type, path, value) {
    const copy = structuredClone(type);
    const holder = path.slice(0, -1).reduce((outer, step) => {
      if (typeof outer?.[step] === "string") outer[step] = { name: outer[step] };
      return outer?.[step];
    }, copy);
    if (holder) holder[path.at(-1)] = value;
    return copy;
  }

  function opened(type) {
    const types = { T: type, Leaf: { variables: [{ name: "n", initial: 0 }] } };
    const root = { name: "M", type: "T", parts: [{ name: "a", type: "Leaf" }] };
    const { value } = prepare({ types, root });
    return value && openModel(value);
  }

  /** Pairs of valid versions that differ in this key alone. Some only spell one thing in two ways. */
  function* editsOf({ path, words }) {
    const others = (OTHER_ENTRIES[path[0]] ?? []).map((entry) => withValue(BASE, [path[0], 0], entry));
    for (const type of [BASE, ...others]) {
      const before = opened(type);
      for (const value of before ? [...words, ...VALUES] : []) {
        const after = opened(withValue(type, path, value));
        if (after && after.root.type_hash !== before.root.type_hash) yield [before, after];
      }
    }
  }

  it("is found in the schema", () => {
    const names = keys.map(({ key }) => key);
    expect(names).toEqual(expect.arrayContaining(["label", "actions.0.emits.0.port", "events.0.fields.0.range"]));
  });

  it.each(keys)("$key is compared", (key) => {
    let listed = [];
    for (const [before, after] of editsOf(key)) {
      listed = listDifferences(before, after).filter((each) => !each.after?.declarations);
      if (listed.length > 0) break;
    }
    expect(listed, "Compare it in `list-declarations.ts`, or give this test a valid edit of it.").not.toEqual([]);
  });
});

describe("tables", () => {
  it("say who reads and who writes each variable", () => {
    expect(makeTable(read(DIALER), "variables")).toEqual({
      columns: ["Part", "Variable", "Type", "Initial", "Bounds", "Unit", "External", "Read by", "Written by"],
      rows: [
        ["Dialer", "limit", "number", "2", "", "", "", "guard may_retry; action count", ""],
        ["Dialer", "signal", "number", "", "0 to 100", "dB", "yes", "transition idle → calling on dial", ""],
        [
          "Dialer",
          "tries",
          "number",
          "0",
          "0 to 5",
          "",
          "",
          "guard may_retry; rule bounded; action count",
          "action begin; action count",
        ],
      ],
    });
  });

  it("name the code of a part above, and an action that cannot be read", () => {
    const model = read(`
types:
  Plant:
    actions: [{name: reset, do: "left.mode := 'off'"}]
    rules: [{name: one_rests, never: left.mode == right.mode}]
  Pump:
    variables: [{name: mode, initial: "on", values: [on, off]}]
    actions: [{name: tune, code: 1f3a}]
root: {name: Plant, type: Plant, parts: [{name: left, type: Pump}, {name: right, type: Pump, values: {mode: off}}]}`);
    const shared = ['"on", "off"', "", "", "rule one_rests of Plant"];
    const left = ["Plant.left", "mode", "text", '"on"', ...shared, "action tune (maybe); action reset of Plant"];
    const right = ["Plant.right", "mode", "text", '"off"', ...shared, "action tune (maybe)"];
    expect(makeTable(model, "variables").rows).toEqual([left, right]);
    expect(makeTable(model, "variables", { viewId: "Plant.left" }).rows).toEqual([left]);
  });

  it("show an `if`, and what a `do` sends", () => {
    const inline = DIALER.replace("if: signal", "guard: <inline>, if: signal").replace("tries := 0", "send ring");
    expect(makeTable(read(inline), "transitions").rows.slice(0, 2)).toEqual([
      ["Dialer", "idle", "dial", "signal > 20 or event.urgent", "begin", "calling", "ring"],
      ["Dialer", "calling", "busy", "may_retry", "count", "calling", "warning (maybe)"],
    ]);
    expect(makeTable(read(DIALER), "matrix").rows[0]).toContain("calling [signal > 20 or event.urgent] / begin");
  });
});
