import { decodeHTMLStrict } from "entities";
import MarkdownIt from "markdown-it";

// These stand for characters that Mermaid's parser must not see. Unicode keeps their code points for such private use.
export const HIDDEN_SEMICOLON = "\ufdd0";
export const HIDDEN_COLON = "\ufdd1";

// Only the tags that people format with. `List<String>` and `rm <file>` are text.
const BREAK_TAGS = /<\/?(?:br|hr|p|div|li|ul|ol|tr|td|th|table|h[1-6])(?:\s+[\w-]+=[^<>]*|\s*\/?)>|\\n|\n/i;
const STYLE_TAGS =
  /<\/?(?:[abius]|em|strong|small|big|su[bp]|code|tt|kbd|span|font|center|mark|del|ins|img)(?:\s+[\w-]+=[^<>]*|\s*\/?)>/gi;
const ICONS = /\bfa[bklrs]?:fa-[\w-]+ ?/g;
const BOLD = /(?<![\w*])\*\*(?=\S)([^*]+)(?<=\S)\*\*(?![\w*])/g;

const emphasisParser = new MarkdownIt("zero").enable("emphasis");

function withoutEmphasis(markdown: string): string {
  return (emphasisParser.parseInline(markdown, {})[0]?.children ?? []).map(({ content }) => content).join("");
}

/** A label on one line, without its tags, icons and emphasis. Entities stay, so an escaped character is still no syntax. */
export function withoutMarkup(label: string, isMarkdown = false): string {
  const quoted = /^\s*("?)`([^`]*)`\1\s*$/.exec(label)?.[2];
  const text = (quoted ?? label)
    .replaceAll(HIDDEN_SEMICOLON, ";")
    .replaceAll(HIDDEN_COLON, ":")
    .replace(STYLE_TAGS, "")
    .replace(ICONS, "")
    .split(BREAK_TAGS)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
  return isMarkdown || quoted !== undefined ? withoutEmphasis(text) : text.replace(BOLD, "$1");
}

/** Mermaid's parser hands over `#91;` as `&#91;`. */
export function decodeLabel(text: string): string {
  // HTML would turn the codes of control characters into other characters.
  const decode = (entity: string, code?: string): string =>
    Number(code) < 0xa0 ? String.fromCharCode(Number(code)) : decodeHTMLStrict(entity);
  return text.trim().replace(/&(?:#(\d+)|#?\w+);/g, decode);
}

/** A label as Mermaid would show it, on one line. */
export function plainText(label: string, isMarkdown = false): string {
  return decodeLabel(withoutMarkup(label, isMarkdown));
}

/** Items with commas between them. A comma within an item is written as an entity. */
export function decodeList(text: string): string[] {
  return text.split(",").map(decodeLabel).filter(Boolean);
}
