import { writeXml, type XmlElement } from "../../formats/text/write-xml.ts";
import type { Label } from "../../records/layout.ts";
import { FAINT } from "../look.ts";
import { FONTS, isMeasuredExactly, lineHeight, lineWidth } from "../text/measure.ts";

const ALIGNMENTS = {
  left: { share: 0, anchor: "start" },
  center: { share: 0.5, anchor: "middle" },
  right: { share: 1, anchor: "end" },
};

export type Attributes = NonNullable<XmlElement["attributes"]>;

export function element(name: string, attributes: Attributes, content?: XmlElement["content"]): XmlElement {
  return { name, attributes, content };
}

/** A whole SVG, on white. It has no XML declaration, so that it can also stand inside an HTML page. */
export function svgDocument(
  { width, height }: { width: number; height: number },
  elements: readonly XmlElement[],
): string {
  const viewBox = `0 0 ${width} ${height}`;
  const attributes = { xmlns: "http://www.w3.org/2000/svg", width, height, viewBox, "font-family": FONTS };
  const paper = element("rect", { class: "paper", width, height, fill: "white" });
  const xml = writeXml(element("svg", attributes, [paper, ...elements]));
  return xml.slice(xml.indexOf("<svg"));
}

export function tenths(value: number): number {
  return Math.round(value * 10) / 10;
}

/** A browser holds each line to its `textLength`, so that it fits even in a font with other widths. */
export function drawLabel({ x, y, width, align, lines }: Label, colour: string): XmlElement[] {
  const { share, anchor } = ALIGNMENTS[align];
  let top = y;
  return lines.map((line) => {
    const { text, size, tone } = line;
    const attributes = {
      class: tone ? `label ${tone}` : "label",
      x: tenths(x + share * width),
      "text-anchor": anchor,
      y: tenths(top + lineHeight(line) / 2 + 0.35 * size),
      "font-size": size,
      fill: tone ? FAINT : colour,
      ...(isMeasuredExactly(line) && { textLength: tenths(lineWidth(line)), lengthAdjust: "spacingAndGlyphs" }),
    };
    top += lineHeight(line);
    return element("text", attributes, text);
  });
}
