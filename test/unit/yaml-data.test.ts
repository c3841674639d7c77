import { expect, it } from "vitest";
import { parseYaml } from "../../src/formats/text/parse-yaml.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";

const read = (text, diagnostics = []) => parseYaml(text, DEFAULT_LIMITS, diagnostics, ([key]) => key === "data")?.value;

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
