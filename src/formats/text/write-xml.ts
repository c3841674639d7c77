import { escapeUTF8 } from "entities/escape";
import XMLBuilder from "fast-xml-builder";

export interface XmlElement {
  name: string;
  /** Those that are undefined are left out. */
  attributes?: Record<string, string | number | undefined>;
  /** Elements, or else text. */
  content?: readonly XmlElement[] | string;
}

const UNWRITABLE = /[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/gu;

/** Whether a reader gets this text back as it is. */
export function isWritable(text: string): boolean {
  return text.search(UNWRITABLE) < 0;
}

/** XML cannot hold most control characters, even as references, so they are spelled as in JSON. */
function spelled(text: string): string {
  return text.replace(UNWRITABLE, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const escaped = (value: unknown): string => escapeUTF8(spelled(String(value))).replaceAll("\r", "&#13;");

const builder = new XMLBuilder({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  format: true,
  commentPropName: "#comment",
  // A model's limits bound the depth.
  maxNestedTags: Number.POSITIVE_INFINITY,
  suppressEmptyNode: true,
  suppressBooleanAttributes: false,
  // The builder's own escaping leaves a line's end in an attribute, where a reader takes it for a space.
  processEntities: false,
  tagValueProcessor: (_, value) => escaped(value),
  attributeValueProcessor: (_, value) => escaped(value).replaceAll("\n", "&#10;").replaceAll("\t", "&#9;"),
});

function nodeOf({ name, attributes = {}, content = [] }: XmlElement): object {
  return {
    [name]: typeof content === "string" ? [{ "#text": content }] : content.map(nodeOf),
    ":@": Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined)),
  };
}

/** A whole document, indented, with the comments above its root. */
export function writeXml(root: XmlElement, comments: readonly string[] = []): string {
  const declaration = { name: "?xml", attributes: { version: "1.0", encoding: "UTF-8" } };
  const above = comments.map((text) => ({ name: "#comment", content: ` ${spelled(text)} ` }));
  return `${builder.build([declaration, ...above, root].map(nodeOf))}\n`;
}
