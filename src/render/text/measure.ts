import type { Label, Line } from "../../records/layout.ts";
import { LETTERS_BY_WIDTH } from "./letter-widths.ts";
import { wrap } from "./wrap.ts";

/** Lines of text, and the size of the box that holds them. */
export type Text = Omit<Label, "x" | "y">;

/** These fonts have the same widths, and nearly every system has one of them. */
export const FONTS = "Arimo,'Liberation Sans',Arial,Helvetica,sans-serif";

const WIDTHS = new Map(
  Object.entries(LETTERS_BY_WIDTH).flatMap(([width, letters]) =>
    Array.from(letters, (letter) => [letter, Number(width) / 1000] as const),
  ),
);

/** Any other letter comes from a font that we cannot know, so it gets the most room that its kind takes. */
function widthOf(letter: string): number {
  return WIDTHS.get(letter) ?? (/\p{Extended_Pictographic}/u.test(letter) ? 1.4 : 1.05);
}

export function lineWidth({ text, size }: Line): number {
  return [...text].reduce((sum, letter) => sum + widthOf(letter), 0) * size;
}

export function lineHeight({ size }: Line): number {
  return Math.ceil(size * 1.25);
}

/** Whether `lineWidth` is the line's very width, and not only enough room for it. */
export function isMeasuredExactly({ text }: Line): boolean {
  return [...text].every((letter) => WIDTHS.has(letter));
}

/** SVG shows a run of spaces as one, and so it is measured. */
export function linesOf(text: string, size: number, tone?: Line["tone"], characters?: number): Line[] {
  const lines = wrap(text, characters).map((line) => line.replace(/ +/g, " ").trim());
  return lines.filter(Boolean).map((line) => ({ text: line, size, ...(tone && { tone }) }));
}

export function block(lines: Line[], align: Text["align"] = "center"): Text {
  const width = Math.ceil(lines.reduce((widest, line) => Math.max(widest, lineWidth(line)), 0));
  return { width, height: lines.reduce((sum, line) => sum + lineHeight(line), 0), align, lines };
}

export function measure(text: string, size: number, characters?: number): Text {
  return block(linesOf(text, size, undefined, characters));
}
