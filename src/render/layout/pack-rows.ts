import { joined, moved, type Piece, type Point, SCREEN, type Size, scaleToFit } from "./geometry.ts";

const GAP = 24;
const WIDTHS_TRIED = 40;

interface Packing extends Size {
  places: Point[];
}

/** Packs pieces that no edge joins into rows, in their order, at the width that suits a screen best. */
export function packRows(pieces: readonly Piece[]): Piece {
  const widest = pieces.reduce((most, { width }) => Math.max(most, width), 0);
  const area = pieces.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const most = widest + 2 * Math.sqrt((area * SCREEN.width) / SCREEN.height);
  const best = Array.from({ length: WIDTHS_TRIED }, (_, step) =>
    packWithin(widest + ((most - widest) * step) / WIDTHS_TRIED, pieces),
  ).reduce((a, b) => (scaleToFit(b) > scaleToFit(a) ? b : a));
  return joined(
    best,
    pieces.map((piece, index) => moved(piece, best.places[index] as Point)),
  );
}

/** A piece goes below the one before it if their row is high enough for both. */
function packWithin(limit: number, pieces: readonly Size[]): Packing {
  const places: Point[] = [];
  let width = 0;
  let height = 0;
  let rowTop = 0;
  let column = { x: 0, right: -GAP, bottom: Number.POSITIVE_INFINITY };
  for (const piece of pieces) {
    let place = { x: column.x, y: column.bottom + GAP };
    if (place.y + piece.height > height || place.x + piece.width > limit) {
      const isRowFull = column.right + GAP + piece.width > limit;
      if (isRowFull) rowTop = height + GAP;
      place = { x: isRowFull ? 0 : column.right + GAP, y: rowTop };
      column.right = 0;
    }
    column = { x: place.x, right: Math.max(column.right, place.x + piece.width), bottom: place.y + piece.height };
    width = Math.max(width, column.right);
    height = Math.max(height, column.bottom);
    places.push(place);
  }
  return { width, height, places };
}
