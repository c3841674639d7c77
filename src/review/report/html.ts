import type { Element, ElementContent, Properties } from "hast";
import { toHtml } from "hast-util-to-html";

/** A string is always text. What is false or absent is left out. */
export type Content = ElementContent | Markup | string | number | false | null | undefined | readonly Content[];

interface Markup {
  type: "raw";
  value: string;
}

function nodesOf(content: Content, nodes: ElementContent[] = []): ElementContent[] {
  if (Array.isArray(content)) for (const each of content) nodesOf(each, nodes);
  else if (content && typeof content === "object") nodes.push(content as ElementContent);
  else if (content || content === 0) nodes.push({ type: "text", value: String(content) });
  return nodes;
}

const NO_PROPERTIES = {};

export function tag(tagName: string, ...content: Content[]): Element {
  return tagWith(tagName, NO_PROPERTIES, content);
}

export function tagWith(tagName: string, properties: Properties, ...content: Content[]): Element {
  return { type: "element", tagName, properties, children: nodesOf(content) };
}

/** What we have written ourselves, and is printed as it is. */
export function markup(value: string): Markup {
  return { type: "raw", value };
}

export function writePage(html: Element): string {
  return `${toHtml([{ type: "doctype" }, html], { allowDangerousHtml: true })}\n`;
}

export function linkTo(anchor: string, content: Content): Element {
  return tagWith("a", { href: `#${anchor}` }, content);
}

export function joined(entries: readonly Content[], separator: Content): Content {
  return entries.map((entry, index) => [index > 0 && separator, entry]);
}

export function list(entries: readonly Content[], look?: string): Content {
  const items = entries.map((entry) => tag("li", entry));
  return items.length > 0 && tagWith("ul", { class: look }, items);
}

/** A table of up to this many rows is printed on one page. */
const SHORT_TABLE = 12;

export function table(columns: readonly string[], rows: readonly (readonly Content[])[], caption?: string): Content {
  const head = columns.map((column) => tagWith("th", { scope: "col" }, column));
  const cellsOf = (row: readonly Content[]): Content => row.map((cell) => tag("td", cell));
  const body = rows.map((row) => tag("tr", cellsOf(row)));
  const contents = [caption && tag("caption", caption), tag("thead", tag("tr", head)), tag("tbody", body)];
  return rows.length > 0 && tagWith("table", { class: rows.length <= SHORT_TABLE && "short" }, contents);
}

/** Without the columns in which no row has anything. */
export function filledTable(
  columns: readonly string[],
  rows: readonly (readonly Content[])[],
  caption?: string,
): Content {
  const isFilled = columns.map((_, index) => rows.some((row) => nodesOf(row[index]).length > 0));
  const kept = <Cell>(cells: readonly Cell[]): Cell[] => cells.filter((_, index) => isFilled[index]);
  return table(kept(columns), rows.map(kept), caption);
}

/** A verdict, a severity or a change. Its word says what its colour does. */
export function badge(word: string): Element {
  return tagWith("span", { class: `badge is-${word}` }, word);
}

export function aside(text: Content): Element {
  return tagWith("p", { class: "aside" }, text);
}
