import { expect, it } from "vitest";
import { writeBundle } from "../../src/formats/bundle/write-bundle.ts";
import { decodeType, encodeType } from "../../src/model/encoding.ts";
import { example, onePart, prepare, sample, toggle, typeOf, walk } from "../support/models.ts";
import { randomChart } from "../support/random-charts.ts";
import { randomModel, seededRandom } from "../support/random-models.ts";

const MODELS = [
  ...["oven.yaml", "helpdesk-agent.yaml", "elevator.mmd"].map(example),
  sample("two-initial-arrows.mmd"),
  ...Array.from({ length: 20 }, (_, seed) => [
    randomModel(seededRandom(seed)),
    onePart(randomChart(seededRandom(seed))),
  ]).flat(),
];

it("stores a type with its version, sorted keys and nothing that is unset", () => {
  expect(encodeType(typeOf(toggle()))).toBe(
    '{"encoding":3,"states":[{"initial":true,"name":"off"},{"name":"on"}],"transitions":[{"event":"go","from":"off","guard":"ready","to":"on"}]}',
  );
});

it("gives a type the same text whatever the order of its keys, and whichever unset ones it has", () => {
  const type = typeOf(toggle());
  const reversed = (entry) => ({ later: undefined, ...Object.fromEntries(Object.entries(entry).reverse()) });
  expect(encodeType({ ...reversed(type), states: type.states.map(reversed), rules: [] })).toBe(encodeType(type));
});

it("decodes what it encodes, and refuses a version that it does not know", () => {
  for (const model of MODELS) expect(decodeType(encodeType(typeOf(model)))).toEqual(typeOf(model));
  expect(() => decodeType('{"encoding":4}')).toThrow("encoding 4");
});

it("exports a bundle that reads into the same bundle", () => {
  for (const model of MODELS) {
    const { bundle, outline } = prepare(model, { name: "M" }).value;
    const types = new Map([...bundle.types].map(([name, { text }]) => [name, decodeType(text)]));
    expect(walk(writeBundle(types, bundle.root), { name: "M" }).outline).toEqual(outline);
  }
});
