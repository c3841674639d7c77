import { SaxesParser } from "saxes";
import { expect, it } from "vitest";
import { writeXml } from "../../src/formats/text/write-xml.ts";

it.each([
  ["true", "true"],
  ["a &amp; <b> ]]> \"c\" 'd'", "a &amp; <b> ]]> \"c\" 'd'"],
  [" two\nlines ", " two\nlines "],
  ["bell\u0007", "bell\\u0007"],
])("writes %j so that a parser reads it back, as an attribute and as text", (given, expected) => {
  const read = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ attributes }) => read.push({ ...attributes }));
  parser.on("closetag", () => parser.off("text"));
  parser.on("opentagstart", () => parser.on("text", (text) => read.push(text)));
  parser.write(writeXml({ name: "a", attributes: { value: given, unset: undefined }, content: given })).close();
  expect(read).toEqual([{ value: expected }, expected]);
});
