import type { XmlElement } from "../formats/text/write-xml.ts";
import { batches } from "../model/collections.ts";
import { cuts, OVERLAP } from "./diagram-sheets.ts";
import type { SequenceDrawing } from "./sequence-svg.ts";
import { element, svgDocument } from "./svg/svg-elements.ts";

/** Cuts a sequence diagram into SVGs of at most this size, in the order of reading. Each has the parts' names at its top. */
export function sequenceSheets(drawing: SequenceDrawing, most: { width: number; height: number }): string[] {
  const [head, ...rest] = drawing.bands;
  if (!head) return [];
  const { starts, length: width } = cuts(drawing.width, most.width, OVERLAP.width);
  return [...batches(rest, most.height - head.bottom, ({ top, bottom }) => bottom - top)].flatMap((bands) => {
    const top = bands[0]?.top ?? 0;
    const height = (bands.at(-1)?.bottom ?? 0) - top;
    return starts.map((left) => {
      const cutOut = (from: number, size: number, y: number, content: XmlElement[]): XmlElement =>
        element("svg", { y, width, height: size, viewBox: `${left} ${from} ${width} ${size}` }, content);
      return svgDocument({ width, height: head.bottom + height }, [
        cutOut(0, head.bottom, 0, head.svg),
        cutOut(top, height, head.bottom, [...drawing.spanning, ...bands.flatMap(({ svg }) => svg)]),
      ]);
    });
  });
}
