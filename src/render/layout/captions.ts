import type { Text } from "../text/measure.ts";
import { CAPTION_INSET, PADDING } from "./figures.ts";
import type { Box, Point } from "./geometry.ts";
import type { Frame } from "./run-elk.ts";

// ELK leads edges through the top of a frame, where its caption stands. So the caption takes the first gap between them.

const CLEARANCE = 8;

export function paddingFor(caption: Text): Frame["padding"] {
  return { top: caption.height + 2 * CAPTION_INSET.y, left: PADDING, bottom: PADDING, right: PADDING };
}

/** A left padding that leaves room for the caption, wherever the edges run, with a pixel to spare for rounding. */
export function safeIndent(caption: Text): number {
  return CAPTION_INSET.x + caption.width + CLEARANCE + 1;
}

export function cornerOf(frame: Box): Point {
  return { x: frame.x + CAPTION_INSET.x, y: frame.y + CAPTION_INSET.y };
}

/** Where the caption fits, or else by how much the frame must grow on each side. */
export function findCaptionPlace(
  caption: Text,
  frame: Box,
  routes: readonly { points: Point[] }[],
): { place: Point } | { left: number; right: number } {
  const { x: first, y } = cornerOf(frame);
  const crossings = routes
    .flatMap(({ points }) => points.slice(1).map((to, index) => [points[index] as Point, to] as const))
    .filter(([from, to]) => Math.min(from.y, to.y) < y + caption.height && Math.max(from.y, to.y) > y)
    .map(([from]) => from.x)
    .filter((x) => x > frame.x && x < frame.x + frame.width)
    .sort((a, b) => a - b);

  const last = frame.x + frame.width - CAPTION_INSET.x;
  // Close beside an edge, it could be taken for that edge's label.
  const starts = [first, ...crossings.map((x) => x + 2 * CLEARANCE)];
  const ends = [...crossings.map((x) => x - CLEARANCE), last];
  const x = starts.find((start, index) => start + caption.width <= (ends[index] as number));
  if (x !== undefined) return { place: { x, y } };
  const lacking = Math.ceil(first + caption.width - (ends[0] as number));
  return crossings.length > 0 ? { left: lacking, right: 0 } : { left: lacking / 2, right: lacking / 2 };
}
