import type { ChangeType } from "../records/change.ts";
import { escapeDot, roomFor, wrap } from "./dot-text.ts";
import { signed } from "./notation.ts";

/** Values are DOT as it stands. Users' text gets there only through `label`. */
export type Attributes = Record<string, string | number | undefined>;

export const INK = "#24292f";
export const FAINT = "#6e7781";
export const [NAME_SIZE, DETAIL_SIZE] = [13, 11];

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

function cell(lines: readonly string[], size: number, change?: ChangeType, backed = false): string {
  const text = lines.map(escapeDot).join("<br/>");
  const background = backed ? ' bgcolor="white"' : "";
  return `<td width="${roomFor(lines, size)}"${background}>${change === "deleted" ? `<s>${text}</s>` : text}</td>`;
}

function table(cells: readonly string[], spacing: string, between: string): string {
  const rows = cells.map((each) => `<tr>${each}</tr>`);
  return rows.length > 0 ? `<<table border="0" ${spacing}>${rows.join(between)}</table>>` : '""';
}

/** A name, and below a rule any details. */
export function label(name: string, change?: ChangeType, details: readonly string[] = []): string {
  const [lines, more] = [linesOf(signed(name, change)), details.flatMap(linesOf)];
  const cells = lines.length > 0 ? [cell(lines, NAME_SIZE, change)] : [];
  if (more.length > 0) {
    const body = more.map((line) => `${escapeDot(line)}<br align="left"/>`).join("");
    cells.push(
      `<td align="left" width="${roomFor(more, DETAIL_SIZE)}"><font point-size="${DETAIL_SIZE}">${body}</font></td>`,
    );
  }
  return table(cells, 'cellspacing="0" cellpadding="4"', "<hr/>");
}

/** For a diamond, or beside a node that has no room. */
export function smallLabel(text: string, change?: ChangeType): string {
  return freeLabel([text], DETAIL_SIZE, change, false);
}

/** One text for each of the transitions that share the arrow. */
export function edgeLabel(texts: readonly string[], change?: ChangeType): string {
  return freeLabel(texts, DETAIL_SIZE, change, true);
}

export function partLabel(name: string): string {
  return freeLabel([`part ${name}`], NAME_SIZE, undefined, true);
}

/** A `backed` text hides the lines that pass behind it. */
function freeLabel(texts: readonly string[], size: number, change: ChangeType | undefined, backed: boolean): string {
  const entries = texts.map((text) => linesOf(signed(text, change))).filter((lines) => lines.length > 0);
  const cells = entries.map((lines) => cell(lines, size, change, backed));
  return table(cells, 'cellspacing="3" cellpadding="1"', `<tr><td><font color="${FAINT}"><i>or</i></font></td></tr>`);
}
