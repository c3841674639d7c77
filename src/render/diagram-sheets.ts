import type { Layout } from "../records/layout.ts";
import { type Box, boundsOf } from "./layout/geometry.ts";
import { layoutElements } from "./svg/layout-svg.ts";
import { element, svgDocument } from "./svg/svg-elements.ts";

/** Two sheets that lie side by side share this much, so that a box or a label at the cut is whole on one of them. */
export const OVERLAP = { width: 240, height: 100 };

export interface DiagramSheet {
  /** Its place among the sheets, from 1. */
  row: number;
  column: number;
  svg: string;
}

/** Cuts a diagram into SVGs of at most this size, row by row. One that would show no new text is left out. */
export function diagramSheets(layout: Layout, most: { width: number; height: number }): DiagramSheet[] {
  const across = cuts(layout.width, most.width, OVERLAP.width);
  const down = cuts(layout.height, most.height, OVERLAP.height);
  const size = { width: across.length, height: down.length };
  const unseen = new Set(
    [
      ...layout.nodes.flatMap(({ label, details }) => [label, details]),
      ...layout.edges.map(({ label }) => label),
    ].filter((text) => text !== undefined),
  );
  return down.starts.flatMap((y, row) =>
    across.starts.flatMap((x, column) => {
      const isOnSheet = (box: Box): boolean =>
        box.x <= x + size.width && box.x + box.width >= x && box.y <= y + size.height && box.y + box.height >= y;
      const texts = [...unseen].filter(isOnSheet);
      if (texts.length === 0) return [];
      for (const text of texts)
        if (
          text.x >= x &&
          text.y >= y &&
          text.x + text.width <= x + size.width &&
          text.y + text.height <= y + size.height
        )
          unseen.delete(text);
      const nodes = layout.nodes.filter(isOnSheet);
      const edges = layout.edges.filter(
        ({ points, label }) => isOnSheet(boundsOf(points)) || (label && isOnSheet(label)),
      );
      const viewBox = `${x} ${y} ${size.width} ${size.height}`;
      const cutOut = element("svg", { ...size, viewBox }, layoutElements(layout, { nodes, edges }));
      return { row: row + 1, column: column + 1, svg: svgDocument(size, [cutOut]) };
    }),
  );
}

/** The fewest equal pieces that cover a length. */
export function cuts(whole: number, most: number, overlap: number): { starts: number[]; length: number } {
  const pieces = Math.max(1, Math.ceil((whole - overlap) / (most - overlap)));
  const length = Math.ceil((whole + (pieces - 1) * overlap) / pieces);
  return { starts: Array.from({ length: pieces }, (_, index) => index * (length - overlap)), length };
}
