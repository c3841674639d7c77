import type { Label, PlacedEdge, PlacedNode } from "../../records/layout.ts";
import type { Text } from "../text/measure.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

/** Placed nodes and edges, with the top left corner of their box at 0, 0. */
export interface Piece extends Size {
  nodes: PlacedNode[];
  edges: PlacedEdge[];
}

/** Pictures are arranged to be read whole on a screen of this size. */
export const SCREEN: Size = { width: 1600, height: 1000 };

/** By how much a picture must be scaled to fill the screen. */
export function scaleToFit({ width, height }: Size): number {
  return Math.min(SCREEN.width / width, SCREEN.height / height);
}

export function boundsOf(points: readonly Point[]): Box {
  const xs = points.map(({ x }) => x);
  const ys = points.map(({ y }) => y);
  const x = Math.min(...xs);
  const y = Math.min(...ys);
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export function centre({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** The line without the points at which it does not bend. It has only upright and level stretches. */
export function straightened(points: readonly Point[]): Point[] {
  const bends: Point[] = [];
  for (const point of points) {
    const isInLine = (axis: "x" | "y"): boolean => bends.slice(-2).every((each) => each[axis] === point[axis]);
    if (bends.length > 1 && (isInLine("x") || isInLine("y"))) bends.pop();
    bends.push(point);
  }
  return bends;
}

/** A box of this size in the middle of another. */
export function centredIn<S extends Size>(box: Box, size: S): S & Point {
  return { ...size, x: box.x + (box.width - size.width) / 2, y: box.y + (box.height - size.height) / 2 };
}

/** The text with its top left corner at that point, or nothing if it is empty. */
export function labelAt(text: Text, { x, y }: Point): Label | undefined {
  return text.lines.length > 0 ? { ...text, x, y } : undefined;
}

export function moved(piece: Piece, by: Point): Piece {
  const tenths = (value: number): number => Math.round(value * 10) / 10;
  return mapPlaces(piece, (place) => ({ ...place, x: tenths(place.x + by.x), y: tenths(place.y + by.y) }));
}

/** The piece with each of its boxes and points moved. */
export function mapPlaces(piece: Piece, move: <P extends Point>(place: P) => P): Piece {
  return {
    ...piece,
    nodes: piece.nodes.map(({ label, details, ...node }) => ({
      ...move(node),
      label: label && move(label),
      details: details && move(details),
    })),
    edges: piece.edges.map(({ label, points, ...edge }) => ({
      ...edge,
      label: label && move(label),
      points: points.map(move),
    })),
  };
}

/** What the pieces hold, as one piece of the given size. */
export function joined({ width, height }: Size, pieces: readonly Pick<Piece, "nodes" | "edges">[]): Piece {
  return { width, height, nodes: pieces.flatMap(({ nodes }) => nodes), edges: pieces.flatMap(({ edges }) => edges) };
}
