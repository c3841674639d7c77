import { load } from "js-yaml";
import { expect, it } from "vitest";
import { writeBundle } from "../../src/formats/bundle/write-bundle.ts";
import { parseYaml } from "../../src/formats/text/parse-yaml.ts";
import { decodeType } from "../../src/model/encoding.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { DIALER } from "../support/dialer.ts";
import { prepare, walk } from "../support/models.ts";

const read = (text, diagnostics = []) =>
  parseYaml(text, DEFAULT_LIMITS, diagnostics)?.withData(([key]) => key === "data");

it("gives data the types that JSON gives it, and leaves names as they are written", () => {
  const values = `{007: 7, 1.10: -1.10, True: true, large: 1e3, quoted: "3", word: 'false', no: no, list: [1, a], none: ~}`;
  const same = { quoted: "3", word: "false", no: "no", none: null };
  expect(read(`names: &both ${values}\ndata: *both`)).toEqual({
    names: { "007": "7", "1.10": "-1.10", True: "true", large: "1e3", list: ["1", "a"], ...same },
    data: { "007": 7, "1.10": -1.1, True: true, large: 1000, list: [1, "a"], ...same },
  });
});

it("merges mappings of data, and keeps `__proto__` a name", () => {
  const { data } = read("base: &base {a: 1, b: 2}\ndata: {<<: *base, b: 3, __proto__: 4}");
  expect(JSON.stringify(data)).toBe('{"a":1,"b":3,"__proto__":4}');
});

it("refuses a key that stands twice, even one that looks like a number", () => {
  const diagnostics = [];
  expect(read("data: {1: a, 1: b}", diagnostics)).toBeUndefined();
  expect(diagnostics).toMatchObject([{ code: "syntax", message: expect.stringContaining("duplicated") }]);
});

it("gives a bundle with data the same hash in YAML as in JSON", () => {
  const { outline } = prepare(DIALER).value;
  expect(outline).toEqual(walk(JSON.stringify(load(DIALER))).outline);
  expect(outline.parts[0].values).toEqual([["limit", 2]]);
  expect(walk(DIALER.replace("limit: 2", "limit: 4")).outline).not.toEqual(outline);
});

it("types a bundle's values through anchors and merge keys, and no name", () => {
  const model = prepare(`
types:
  T:
    states: &codes [007, 1.10]
    Variables:
      - &small {name: a, initial: 0, range: [-1, 1e1]}
      - {<<: *small, name: b}
      - {name: c, initial: "0"}
      - {name: d, initial: on, values: [on, no]}
      - {name: e, initial: 7, values: *codes}
    events: [{name: 1, values: [1, 2]}, {name: true, fields: [{name: f, values: [true, false]}]}]
root: {name: 1, type: T, parts: [{name: 2, type: T, values: {a: 1, c: "1", d: no}}]}`).value;
  const [root, child] = model.outline.parts;
  const { states, variables, events } = model.typeOf(root);
  expect(states.map(({ name }) => name)).toEqual(["007", "1.10"]);
  expect(variables).toEqual([
    { name: "a", initial: 0, range: [-1, 10] },
    { name: "b", initial: 0, range: [-1, 10] },
    { name: "c", initial: "0" },
    { name: "d", initial: "on", values: ["on", "no"] },
    { name: "e", initial: 7, values: [7, 1.1] },
  ]);
  expect(events).toEqual([
    { name: "1", values: [1, 2] },
    { name: "true", fields: [{ name: "f", values: [true, false] }] },
  ]);
  expect(Object.fromEntries(child.values)).toEqual({ a: 1, c: "1", d: "no" });
});

it("writes a part's values into an exported bundle", () => {
  const { bundle, outline } = prepare(DIALER).value;
  const types = new Map([...bundle.types].map(([name, { text }]) => [name, decodeType(text)]));
  expect(walk(writeBundle(types, bundle.root)).outline).toEqual(outline);
});
