import { escapeUTF8 } from "entities";
import { wrap } from "./dot-text.ts";

/** Lines of text, and a box that holds them in Helvetica and the fonts that stand in for it. */
export interface Text {
  lines: string[];
  size: number;
  width: number;
  height: number;
}

const LINE_HEIGHT = 1.3;

/** In ems, each rounded up to the widest of its class. */
function widthOf(letter: string): number {
  if (letter > "\u2e7f") return 1.25;
  if (/[ijl.,:;'|! ]/.test(letter)) return 0.33;
  if (/[ftrI()[\]"/\\-]/.test(letter)) return 0.44;
  if (/[mwMW@%]|[^ -~]/.test(letter)) return 1;
  return /[A-Z&#+<=>^~]/.test(letter) ? 0.8 : 0.62;
}

export function measure(text: string, size: number, lineCharacters?: number): Text {
  const lines = wrap(text, lineCharacters);
  const widths = lines.map((line) => [...line].reduce((sum, letter) => sum + widthOf(letter), 0));
  const width = Math.ceil(Math.max(...widths) * size);
  return { lines, size, width, height: Math.ceil(lines.length * size * LINE_HEIGHT) };
}

/** `y` is the top of the text's box. */
export function drawText({ lines, size }: Text, x: number, y: number, attributes: string): string {
  const draw = (line: string, index: number): string =>
    `<text x="${x}" y="${Math.round(y + size * (1 + index * LINE_HEIGHT))}" font-size="${size}" ${attributes}>${escapeUTF8(line)}</text>`;
  return lines.map(draw).join("\n");
}
