import type { PlacedEdge } from "../../records/layout.ts";
import type { Direction } from "./figures.ts";
import { type Box, mapPlaces, type Piece, type Point, type Size, scaleToFit } from "./geometry.ts";

// A long chain is cut into columns that stand side by side. ELK can do that too, but it loses the route of an edge
// that passes more than one cut.

/** A height at which there is nothing but edges that run straight down or up. */
interface Cut {
  y: number;
  /** Where those edges are, from the right. */
  xs: number[];
}

const MOST_EDGES_AT_A_CUT = 4;
const MOST_COLUMNS = 40;
/** Between two edges on their way from one column to the next. */
const LANE = 20;

/** The piece in as many columns or rows as suit a screen best. */
export function folded(piece: Piece, direction: Direction): Piece {
  const turn = <P extends Point & Partial<Size>>(place: P): P =>
    direction === "down"
      ? place
      : { ...place, x: place.y, y: place.x, ...("width" in place && { width: place.height, height: place.width }) };
  const turned = (each: Piece): Piece => ({
    ...mapPlaces(each, turn),
    ...sizeOf(turn({ ...sizeOf(each), x: 0, y: 0 })),
  });

  const upright = turned(piece);
  const possible = possibleCuts(upright);
  const choices = Array.from({ length: MOST_COLUMNS }, (_, index) => evenCuts(possible, upright.height, index + 1));
  const scaleOf = (cuts: Cut[]): number => scaleToFit(turn({ ...foldedSize(upright, cuts), x: 0, y: 0 }));
  const best = choices.reduce((a, b) => (scaleOf(b) > scaleOf(a) ? b : a));
  return best.length > 0 ? turned(foldAt(upright, best)) : piece;
}

function sizeOf({ width, height }: Size): Size {
  return { width, height };
}

function stretchesOf({ points }: PlacedEdge): [Point, Point][] {
  return points.slice(1).map((to, index) => [points[index] as Point, to]);
}

function passes([from, to]: [Point, Point], y: number): boolean {
  return from.y < y !== to.y < y;
}

function possibleCuts({ nodes, edges }: Piece): Cut[] {
  const stretches = edges.flatMap(stretchesOf);
  const boxes: Box[] = [
    ...nodes,
    ...nodes.flatMap(({ details = [] }) => details),
    ...[...nodes, ...edges].flatMap(({ label = [] }) => label),
  ];
  const taken = [
    ...boxes.map(({ y, height }) => ({ top: y, bottom: y + height })),
    ...stretches
      .filter(([from, to]) => Math.abs(from.x - to.x) > 0.5)
      .map(([from, to]) => ({ top: Math.min(from.y, to.y), bottom: Math.max(from.y, to.y) })),
  ].sort((a, b) => a.top - b.top);

  const cuts: Cut[] = [];
  let reached = taken[0]?.bottom ?? 0;
  for (const { top, bottom } of taken) {
    const y = (reached + top) / 2;
    const passing = top - reached > 8 ? stretches.filter((each) => passes(each, y)) : [];
    const xs = [...new Set(passing.map(([{ x }]) => x))];
    if (xs.length > 0 && xs.length <= MOST_EDGES_AT_A_CUT) cuts.push({ y, xs: xs.sort((a, b) => b - a) });
    reached = Math.max(reached, bottom);
  }
  return cuts;
}

function evenCuts(possible: readonly Cut[], height: number, columns: number): Cut[] {
  const nearest = (y: number): Cut => possible.reduce((a, b) => (Math.abs(b.y - y) < Math.abs(a.y - y) ? b : a));
  const length = possible.length > 0 ? columns - 1 : 0;
  return [...new Set(Array.from({ length }, (_, index) => nearest((height * (index + 1)) / columns)))];
}

/** The room that the edges between the columns take above, below and beside each. */
function marginFor(cuts: readonly Cut[]): number {
  return LANE * Math.max(0, ...cuts.map(({ xs }) => xs.length));
}

function foldedSize({ width, height }: Size, cuts: readonly Cut[]): Size {
  const margin = marginFor(cuts);
  const heights = [...cuts.map(({ y }) => y), height].map((end, index) => end - (cuts[index - 1]?.y ?? 0));
  return { width: width + cuts.length * (width + margin + LANE), height: Math.max(...heights) + 2 * margin };
}

function foldAt(piece: Piece, cuts: readonly Cut[]): Piece {
  const margin = marginFor(cuts);
  const pitch = piece.width + margin + LANE;
  function inColumn<P extends Point>(column: number, place: P): P {
    return { ...place, x: place.x + column * pitch, y: place.y - (cuts[column - 1]?.y ?? 0) + margin };
  }
  const move = <P extends Point>(place: P): P => inColumn(cuts.filter(({ y }) => y < place.y).length, place);

  /** From the foot of a column to the head of the next. The lanes keep their order, so no two cross. */
  function detour({ y, xs }: Cut, column: number, x: number): Point[] {
    const lane = xs.indexOf(x) + 1;
    const foot = inColumn(column, { x, y: y + lane * LANE });
    const head = inColumn(column + 1, { x, y: y - (xs.length + 1 - lane) * LANE });
    const between = column * pitch + piece.width + lane * LANE;
    return [foot, { ...foot, x: between }, { ...head, x: between }, head];
  }

  function reroute(edge: PlacedEdge): Point[] {
    const onward = stretchesOf(edge).flatMap(([from, to]) => {
      const detours = cuts.flatMap((cut, column) => (passes([from, to], cut.y) ? detour(cut, column, from.x) : []));
      return [...(from.y < to.y ? detours : detours.reverse()), move(to)];
    });
    return [move(edge.points[0] as Point), ...onward];
  }

  const { nodes, edges } = mapPlaces(piece, move);
  const rerouted = edges.map((edge, index) => ({ ...edge, points: reroute(piece.edges[index] as PlacedEdge) }));
  return { ...foldedSize(piece, cuts), nodes, edges: rerouted };
}
