import { describe, expect, it } from "vitest";
import { createTypeCache } from "../../src/ingest/check-type.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { errorsOf, example, onePart, prepare, toggle, transitionsIn, walk } from "../support/models.ts";
import { randomEdit, randomModel, seededRandom } from "../support/random-models.ts";

it("reads JSON and YAML, long and short spellings, into one bundle", () => {
  const yaml = `
root: {type: T, name: M, parts: []}
types:
  T:
    transitions: [{guard: ready, event: go, to: on, from: off, effect: null}]
    states: [{initial: true, name: off}, {name: on, initial: false, kind: state}]
    actions: []`;
  expect(walk(yaml).outline).toEqual(walk(toggle()).outline);
});

it("keeps `__proto__` as a type's and a port's name", () => {
  const text =
    '{"types": {"__proto__": {"states": ["s"]}}, "root": {"name": "M", "type": "__proto__", "ports": {"__proto__": "id"}}}';
  for (const source of [text, `# YAML\n${text}`, text.replace("]}}", "],},}")]) {
    expect(walk(source).outline.parts[0]).toMatchObject({ has_states: true, ports: [{ id: "id", name: "__proto__" }] });
  }
});

it("refuses a key that stands twice, which a parser would drop in silence", () => {
  expect(errorsOf('{"types": {"T": {}, "T": {}}, "root": {"name": "M", "type": "T"}}')).toEqual([
    "duplicate-name at types.T",
  ]);
  expect(prepare("types:\n  T: {}\n  T: {}\nroot: {name: M, type: T}").errors).toMatchObject([
    { code: "syntax", line: 3 },
  ]);
});

it("gives the line and column of a syntax error", () => {
  expect(prepare('{\n  "types": {}\n  "root": {}\n}').errors).toMatchObject([{ code: "syntax", line: 3, column: 3 }]);
  expect(prepare("types:\n  T: [\nroot: 1").errors).toMatchObject([{ code: "syntax", line: 3 }]);
});

it("refuses a bundle format that it does not know", () => {
  expect(errorsOf({ ...toggle(), format: "behavior-bundle/2" })).toEqual(["invalid-value at format"]);
});

describe("a stated format", () => {
  // An agent's file by its `system_prompt`, and a bundle by its other keys.
  const both = JSON.stringify({ ...toggle(), system_prompt: "" });

  it("settles what the content leaves open", () => {
    expect(errorsOf(both)).toEqual(["missing-key at "]);
    expect(transitionsIn(walk(both, { inputFormat: "bundle" }).stateView())).toEqual(["off > on: go [ready]"]);
  });

  it.each([
    ["bundle", "pump-station.yaml"],
    ["agent", "helpdesk-agent.yaml"],
    ["mermaid", "elevator.mmd"],
    ["markdown", "release-process.md"],
  ])("reads %s as the guess does, and is refused for another format's file", (inputFormat, file) => {
    expect(walk(example(file), { name: "M", inputFormat }).outline).toEqual(walk(example(file), { name: "M" }).outline);
    const other = inputFormat === "mermaid" ? "mind.yaml" : "elevator.mmd";
    expect(prepare(example(other), { inputFormat })).toMatchObject({
      ok: false,
      errors: [{ line: expect.any(Number) }],
    });
  });
});

it("reports a wrong value once, and never shows or suggests its placeholder", () => {
  const model = onePart({ states: [{ name: {} }], actions: 7, transitions: [{ from: [null], to: "x" }] });
  expect(prepare(model).errors.map(({ message }) => message)).toEqual([
    "Expected text, but found a mapping.",
    "Expected text, but found null. If that is a name, put it in quotes.",
    "Expected a list, but found 7.",
    'There is no state "x".',
  ]);
});

it("says what to do with Python", () => {
  expect(prepare("from tg_model import Part\n\nclass A(Part): ...").errors[0].message).toContain(
    "ingest model.py:Root",
  );
});

it("gives the same result with a cache as without", () => {
  const random = seededRandom(1);
  const cache = createTypeCache(1e6);
  let model = randomModel(random);
  for (let edit = 0; edit < 50; edit++) {
    model = randomEdit(random, model);
    const cached = walk(model, { cache });
    const fresh = walk(model);
    expect([cached.outline, cached.warnings]).toEqual([fresh.outline, fresh.warnings]);
  }
});

it("never takes one type for another in the cache, however the file is written", () => {
  const a = '{"states": ["a"]}';
  const b = '{"states": ["b"]}';
  const root = '"root": {"name": "M", "type": "T", "parts": []}';
  const texts = [
    `{"types": {"T": ${a}, "1": ${b}}, ${root}}`,
    `{"types": {"T": ${a}, "U": ${b}}, "1": {"x": {}}, ${root}}`,
    `{"types": {"T": ${a}, "T": ${b}}, ${root}}`,
    `{${root}, "types": {"U": null, /* {"}": [] */ "T": ${a}, "V": ${b},}}`,
    `{"other": [[], {"}": "{"}], "types": {"T": ${b}}, ${root}}`,
    `{"types": {"T": {"label": 1e999}}, ${root}}`,
    `{"types": {"T": {"label":null}}, ${root}}`,
    `types: {T: {label: null}}\n${root}`,
    `{"types": {"T": ${a}, "__proto__": ${a}, "U": {"states": ["u"], "states": []}}, ${root}}`,
    `{"types": {"T": ${a} ${b}}, ${root}}`,
    // These end where the last type of that name did, or have its text before they go on.
    `{"types": {"T": {"states": "a" , "x": {}}}, ${root}}`,
    `{"types": {"T": ${a}}}}}, ${root}}`,
    `{"types": {"T": ${a}, "U": {"label": "x", "label": "y"}}, ${root}}`,
    `{"types": ["T", ${a}, ${a}], ${root}}`,
    `{"types": {"T": {"transitions": [{"from_state": "x", "to_state": "y"}]}}, ${root}}`,
    // A type's text is a state of an XState machine here, and is then read as one.
    `{"types": {"T": {"on": {"go": "y"}}}, ${root}}`,
    '{"id": "M", "initial": "x", "states": {"x": {"on": {"go": "y"}}, "y": {}}}',
  ];
  const outcome = ({ value, ...problems }) => [value?.outline, value?.findings, problems];
  for (const first of texts) {
    const cache = createTypeCache(1e6);
    for (const text of [first, ...texts])
      expect(outcome(prepare(text, { cache })), text).toEqual(outcome(prepare(text)));
    expect(cache.size).toBeGreaterThan(2);
  }
});

it("counts the declarations of cached types towards the limit", () => {
  const options = { cache: createTypeCache(1e6), limits: { ...DEFAULT_LIMITS, records: 5 } };
  const model = onePart({ states: ["a", "b", "c"] });
  expect(errorsOf(model, options)).toEqual([]);
  expect(errorsOf({ ...model, types: { ...model.types, Unused: model.types.T } }, options)).toEqual([
    "limit-exceeded at types",
  ]);
});

describe("tg-model's own spellings", () => {
  const ref = (name) => ({ owner: "T", path: [name], kind: "state" });

  it("reads the specification's transitions", () => {
    const transitions = [
      { from_state: ref("a"), to_state: "<Ref: T.b>", on: "x", guard_ref: ref("g"), when: null, effect: null },
      { from_state: "b", to_state: "a", on: "y", guard_ref: null, when: "<function <lambda>>" },
    ];
    const model = walk(onePart({ states: ["a", "b"], transitions }));
    expect([transitionsIn(model.stateView()), model.warnings]).toEqual([["a > b: x [g]", "b > a: y [<inline>]"], []]);
  });

  it("passes over edges that are not connections, and still finds the line of a later one", () => {
    const text = `types:
  T:
    edges:
      - {kind: allocate, source: {path: []}, target: {path: []}, _allocate_inputs: {}}
      - {kind: connect, source: {path: [nowhere, out], kind: port, owner: T}, target: {path: [in]}}
root: {name: M, type: T}`;
    expect(prepare(text)).toMatchObject({ errors: [{ code: "dangling-reference", line: 5 }], warnings: [] });
  });
});

it("refuses a port's path that is no list, also where the type lists its ports", () => {
  const type = { ports: ["p"], edges: [{ source: { path: "p" }, target: { path: ["p"] } }] };
  expect(errorsOf(onePart(type))).toEqual(["invalid-value at types.T.edges[0].source.path"]);
});
