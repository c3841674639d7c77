import { escapeUTF8 } from "entities";
import type { Label, Line } from "../../records/layout.ts";
import { FAINT } from "../look.ts";
import { FONTS, isMeasuredExactly, lineHeight, lineWidth } from "../text/measure.ts";

const ALIGNMENTS = {
  left: { share: 0, anchor: "start" },
  center: { share: 0.5, anchor: "middle" },
  right: { share: 1, anchor: "end" },
};

/** A whole SVG, on white. */
export function svgDocument({ width, height }: { width: number; height: number }, elements: readonly string[]): string {
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}">`,
    `<rect class="paper" width="${width}" height="${height}" fill="white"/>`,
    ...elements,
    "</svg>\n",
  ].join("\n");
}

export function tenths(value: number): number {
  return Math.round(value * 10) / 10;
}

/** A browser holds each line to its `textLength`, so that it fits even in a font with other widths. */
export function drawLabel({ x, y, width, align, lines }: Label, colour: string): string {
  const { share, anchor } = ALIGNMENTS[align];
  let top = y;
  function draw(line: Line): string {
    const { text, size, tone } = line;
    const attributes = [
      `class="label${tone ? ` ${tone}` : ""}"`,
      `x="${tenths(x + share * width)}" text-anchor="${anchor}"`,
      `y="${tenths(top + lineHeight(line) / 2 + 0.35 * size)}" font-size="${size}" fill="${tone ? FAINT : colour}"`,
      isMeasuredExactly(line) && `textLength="${tenths(lineWidth(line))}" lengthAdjust="spacingAndGlyphs"`,
    ];
    top += lineHeight(line);
    return `<text ${attributes.filter(Boolean).join(" ")}>${escapeUTF8(text)}</text>`;
  }
  return lines.map(draw).join("\n");
}
