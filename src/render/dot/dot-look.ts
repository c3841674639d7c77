import type { ChangeType } from "../../records/change.ts";
import { FAINT, INK } from "../look.ts";
import { signed } from "../notation.ts";
import { wrap } from "../text/wrap.ts";
import { escapeDot, roomFor } from "./dot-text.ts";

/** Values are DOT as it stands. Users' text gets there only through the functions of this file. */
export type Attributes = Record<string, string | number | undefined>;

export const NAME_SIZE = 13;
export const DETAIL_SIZE = 11;

const SOLID = { fixedsize: "true", style: "filled", fillcolor: `"${INK}"`, label: '""' };

export const SHAPES = {
  dot: { shape: "circle", width: 0.18, height: 0.18, ...SOLID },
  target: { shape: "doublecircle", width: 0.14, height: 0.14, ...SOLID },
  bar: { shape: "box", width: 1.1, height: 0.07, ...SOLID },
  diamond: {
    shape: "diamond",
    width: 0.34,
    height: 0.34,
    style: "filled",
    fillcolor: "white",
    label: '""',
    margin: 0.02,
  },
} satisfies Record<string, Attributes>;

function linesOf(text: string): string[] {
  return wrap(text).filter((line) => line.trim() !== "");
}

/** On white, a text hides the lines that pass behind it. */
const ON_WHITE = 'bgcolor="white"';

function cell(lines: readonly string[], size: number, change?: ChangeType, look = ""): string {
  const text = lines.map(escapeDot).join("<br/>");
  return `<td width="${roomFor(lines, size)}" ${look}>${change === "deleted" ? `<s>${text}</s>` : text}</td>`;
}

function table(cells: readonly string[], look: string, between = ""): string {
  const rows = cells.map((each) => `<tr>${each}</tr>`);
  return rows.length > 0 ? `<<table border="0" ${look}>${rows.join(between)}</table>>` : '""';
}

function nameAndDetails(name: string, change: ChangeType | undefined, details: readonly string[]): string[] {
  const lines = linesOf(signed(name, change));
  const more = details.flatMap(linesOf);
  const cells = lines.length > 0 ? [cell(lines, NAME_SIZE, change)] : [];
  if (more.length === 0) return cells;
  const body = more.map((line) => `${escapeDot(line)}<br align="left"/>`).join("");
  return [
    ...cells,
    `<td align="left" width="${roomFor(more, DETAIL_SIZE)}"><font point-size="${DETAIL_SIZE}">${body}</font></td>`,
  ];
}

/** A node's name, and below a rule any details. */
export function label(name: string, change?: ChangeType, details: readonly string[] = []): string {
  return table(nameAndDetails(name, change, details), 'cellspacing="0" cellpadding="4"', "<hr/>");
}

/** The same for a box. */
export function caption(name: string, change?: ChangeType, details: readonly string[] = []): string {
  return table(nameAndDetails(name, change, details), `cellspacing="0" cellpadding="3" ${ON_WHITE}`, "<hr/>");
}

function smallCells(texts: readonly string[], change?: ChangeType, look?: string): string[] {
  const entries = texts.map((text) => linesOf(signed(text, change))).filter((lines) => lines.length > 0);
  return entries.map((lines) => cell(lines, DETAIL_SIZE, change, look));
}

/** For a diamond, or beside a node that has no room. */
export function smallLabel(text: string, change?: ChangeType): string {
  return table(smallCells([text], change), 'cellspacing="0" cellpadding="4"');
}

/** One text for each of the transitions that share the arrow. */
export function edgeLabel(texts: readonly string[], change?: ChangeType): string {
  const or = `<tr><td><font color="${FAINT}"><i>or</i></font></td></tr>`;
  return table(smallCells(texts, change, ON_WHITE), 'cellspacing="3" cellpadding="1"', or);
}
