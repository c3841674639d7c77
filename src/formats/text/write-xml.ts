import { escapeUTF8 } from "entities/escape";
import XMLBuilder from "fast-xml-builder";

export interface XmlElement {
  name: string;
  /** Those that are undefined are left out. */
  attributes?: Record<string, string | number | undefined>;
  /** Elements, or else text. */
  content?: readonly XmlElement[] | string;
}

/** XML cannot hold most control characters, even as references, so they are spelled as in JSON. */
function escaped(value: unknown): string {
  const spelled = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return escapeUTF8(String(value).replace(/[^\P{Cc}\n]|[\uFFFE\uFFFF]/gu, spelled));
}

const builder = new XMLBuilder({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  format: true,
  suppressEmptyNode: true,
  suppressBooleanAttributes: false,
  // The builder's own escaping leaves a line's end in an attribute, where a reader takes it for a space.
  processEntities: false,
  tagValueProcessor: (_, value) => escaped(value),
  attributeValueProcessor: (_, value) => escaped(value).replaceAll("\n", "&#10;"),
});

function nodeOf({ name, attributes = {}, content = [] }: XmlElement): object {
  return {
    [name]: typeof content === "string" ? [{ "#text": content }] : content.map(nodeOf),
    ":@": Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined)),
  };
}

/** A whole document, indented. */
export function writeXml(root: XmlElement): string {
  const declaration = { name: "?xml", attributes: { version: "1.0", encoding: "UTF-8" } };
  return `${builder.build([declaration, root].map(nodeOf))}\n`;
}
