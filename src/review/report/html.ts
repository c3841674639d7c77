import { escapeUTF8 } from "entities/escape";

/** Markup that is safe to print. All else that goes into a template is text. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join("");
  return content || content === 0 ? escapeUTF8(String(content)) : "";
}

export function html(pieces: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(pieces.map((piece, index) => piece + markupOf(values[index])).join(""));
}

export function joined(entries: readonly Content[], separator: Content): Content {
  return entries.map((entry, index) => [index > 0 && separator, entry]);
}

export function list(entries: readonly Content[], look = ""): Content {
  return entries.length > 0 && html`<ul class="${look}">${entries.map((entry) => html`<li>${entry}</li>`)}</ul>\n`;
}

/** A table of up to this many rows is printed on one page. */
const SHORT_TABLE = 12;

export function table(columns: readonly string[], rows: readonly (readonly Content[])[], caption?: string): Content {
  const head = columns.map((column) => html`<th scope="col">${column}</th>`);
  const body = rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>\n`);
  const title = caption && html`<caption>${caption}</caption>`;
  return (
    rows.length > 0 &&
    html`<table class="${rows.length <= SHORT_TABLE && "short"}">${title}<thead><tr>${head}</tr></thead><tbody>\n${body}</tbody></table>\n`
  );
}

/** Without the columns in which no row has anything. */
export function filledTable(
  columns: readonly string[],
  rows: readonly (readonly Content[])[],
  caption?: string,
): Content {
  const isFilled = columns.map((_, index) => rows.some((row) => markupOf(row[index]) !== ""));
  const kept = <Cell>(cells: readonly Cell[]): Cell[] => cells.filter((_, index) => isFilled[index]);
  return table(kept(columns), rows.map(kept), caption);
}

/** A verdict, a severity or a change. Its word says what its colour does. */
export function badge(word: string): Html {
  return html`<span class="badge is-${word}">${word}</span>`;
}

export function aside(text: Content): Html {
  return html`<p class="aside">${text}</p>\n`;
}
