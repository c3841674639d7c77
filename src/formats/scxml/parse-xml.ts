import { SaxesParser } from "saxes";
import { type Diagnostic, error, type Position } from "../../model/diagnostic.ts";
import { type Limits, limitError } from "../../model/limits.ts";
import { positionsIn } from "../text/document.ts";
import { deepestDocument, mostCollections } from "../text/document-limits.ts";

export interface XmlElement {
  /** Without its prefix, if that is the root's. */
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  text: string;
  position: Position;
}

/** Qt Creator keeps its layout in elements that stand among a transition's actions, and are none. */
const EDITOR_DATA = /:(editorinfo|metadata)$/;

/** An `&` that starts no reference, or a stretch in which an `&` is plain text. */
const AMPERSAND = /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<\?.*?(?:\?>|$)|&(?!#?[\w.:-]+;)/gs;

class Stop extends Error {}

/** The root element. No entity is expanded but XML's own five, and nothing is fetched: saxes reads no DTD. */
export function parseXml(whole: string, limits: Limits, diagnostics: Diagnostic[]): XmlElement | undefined {
  // The text is decoded already, and XML would refuse a declaration that has an empty line above it.
  const text = whole.replace(/^\s*<\?xml\s[^>]*>/i, (declaration) => declaration.replace(/[^\n]/g, " "));
  const positionOf = positionsIn(text);
  const parser = new SaxesParser({ position: false });
  const open: XmlElement[] = [];
  let root: XmlElement | undefined;
  let prefix = "";
  let count = 0;
  function stop(diagnostic: Diagnostic): never {
    diagnostics.push(diagnostic);
    throw new Stop();
  }
  const addText = (piece: string): void => {
    const element = open.at(-1);
    if (element) element.text += piece;
  };

  parser.on("opentag", ({ name, attributes }) => {
    // No attribute can hold `<`, so the last one opens this tag.
    const position = positionOf(text.lastIndexOf("<", parser.position - 1));
    if (open.length > deepestDocument(limits))
      stop(limitError(limits, "nesting", [], "The document is nested too many levels deep", position));
    if (++count > mostCollections(limits))
      stop(limitError(limits, "records", [], "The document has too many elements", position));
    if (!root) prefix = name.slice(0, name.indexOf(":") + 1);
    const own = name.startsWith(prefix) ? name.slice(prefix.length) : name;
    const element: XmlElement = {
      name: own,
      attributes: attributes as XmlElement["attributes"],
      children: [],
      text: "",
      position,
    };
    if (!EDITOR_DATA.test(own)) open.at(-1)?.children.push(element);
    open.push(element);
    root ??= element;
  });
  parser.on("closetag", () => void open.pop());
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("error", ({ message }) => {
    const { offset, cause } = explain(text, Math.max(0, Math.min(parser.position, text.length) - 1), message);
    stop(error("syntax", [], `This is not valid XML: ${cause}`, positionOf(offset)));
  });
  try {
    parser.write(text).close();
    return root;
  } catch (thrown) {
    if (thrown instanceof Stop) return undefined;
    throw thrown;
  }
}

/** Where the fault lies that saxes has met at `offset`. After a bare `&` it reads on to the next `;`, however far. */
function explain(text: string, offset: number, message: string): { offset: number; cause: string } {
  for (const { 0: found, index } of text.matchAll(AMPERSAND)) {
    if (index > offset) break;
    if (found === "&") return { offset: index, cause: "an `&` stands alone. Write it as `&amp;`." };
  }
  const cause = message.slice(0, 200).replace(/\.?$/, ".");
  if (message.includes("entity")) return { offset, cause: `${cause} No entity is expanded. Write \`&\` as \`&amp;\`.` };
  const isBracket = message.includes("disallowed character") && text[offset] === "<";
  return { offset, cause: isBracket ? `${cause} In a value, write \`<\` as \`&lt;\`.` : cause };
}
