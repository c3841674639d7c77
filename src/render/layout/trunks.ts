import { append, groupBy, required } from "../../model/collections.ts";
import type { DiagramEdge } from "../diagram/diagram.ts";
import type { Text } from "../text/measure.ts";
import { type Point, straightened } from "./geometry.ts";
import { addLink, type Draft, type Join, NO_SIZE } from "./links.ts";
import { type GraphEdge, type Route, sideOf } from "./run-elk.ts";

// ELK gives an edge a place in each layer that it passes. Where each state of a long chain leads back to one, that is
// the square of their number, and so is the picture's area. Such edges therefore share one line, as wires share a bus.

/** An edge as ELK gets it, between two nodes that stand side by side. These form no circle. */
export interface Span {
  edge: DiagramEdge;
  text: Text;
  from: string;
  to: string;
  /** Its arrow points at `from`. */
  leadsBack: boolean;
}

/** Edges that all start at one node, or all end at one, and whose arrows point the same way. */
export interface Trunk {
  end: "from" | "to";
  /** The edges that branch off at each junction, nearest first. */
  branches: Span[][];
}

/** While edges pass no more layers than this in all, each has a line of its own. ELK takes about 3 s for them. */
const MOST_PASSED = 5000;
const LEAST_SPAN = 3;
const LEAST_EDGES = 8;

export function findTrunks(spans: readonly Span[]): Trunk[] {
  const layers = layersOf(spans);
  const lengthOf = ({ from, to }: Span): number => required(layers, to) - required(layers, from);
  const long = spans.filter((each) => lengthOf(each) >= LEAST_SPAN);
  if (long.reduce((sum, each) => sum + lengthOf(each), 0) <= MOST_PASSED) return [];

  const keyAt = (span: Span, end: Trunk["end"]): string => `${end} ${span.leadsBack} ${span[end]}`;
  const atFrom = groupBy(long, (span) => keyAt(span, "from"));
  const atTo = groupBy(long, (span) => keyAt(span, "to"));
  const busierEnd = (span: Span): Trunk["end"] =>
    required(atFrom, keyAt(span, "from")).length >= required(atTo, keyAt(span, "to")).length ? "from" : "to";
  return [...groupBy(long, (span) => keyAt(span, busierEnd(span))).values()]
    .filter((own) => own.length >= LEAST_EDGES)
    .map((own) => {
      const nearestFirst = own.toSorted((a, b) => lengthOf(a) - lengthOf(b));
      return { end: busierEnd(own[0] as Span), branches: [...groupBy(nearestFirst, lengthOf).values()] };
    });
}

/** By node, how many edges the longest path to it has. */
function layersOf(spans: readonly Span[]): Map<string, number> {
  const onward = new Map<string, string[]>();
  const waiting = new Map<string, number>();
  for (const { from, to } of spans) {
    append(onward, from, to);
    waiting.set(to, (waiting.get(to) ?? 0) + 1);
  }
  const ready = [...onward.keys()].filter((id) => !waiting.has(id));
  const layers = new Map(ready.map((id) => [id, 0]));
  for (const id of ready) {
    for (const next of onward.get(id) ?? []) {
      layers.set(next, Math.max(layers.get(next) ?? 0, required(layers, id) + 1));
      waiting.set(next, required(waiting, next) - 1);
      if (waiting.get(next) === 0) ready.push(next);
    }
  }
  return layers;
}

/** A chain of junctions leads away from the shared node, and each edge has a link of its own from one, with its label. */
export function addTrunk(draft: Draft, { end, branches }: Trunk): [DiagramEdge, Join][] {
  const hub = branches[0]?.[0]?.[end] as string;
  const [near, far] = end === "from" ? (["in", "out"] as const) : (["out", "in"] as const);
  const addAway = (inner: string, outer: string, rest: Omit<GraphEdge, "from" | "to">): Join =>
    addLink(draft, end === "from" ? { from: inner, to: outer, ...rest } : { from: outer, to: inner, ...rest });
  const fromHub = (points: Point[]): Point[] => (end === "from" ? points : points.toReversed());
  const stretches: Join[] = [];
  // By junction, the way to it from the hub. Each is made once, from the one before.
  const ways: Point[][] = [];
  function wayTo(place: number, routes: readonly Route[]): Point[] {
    for (let next = ways.length; next <= place; next++)
      ways.push(straightened([...(ways[next - 1] ?? []), ...fromHub((stretches[next] as Join)(routes).points)]));
    return ways[place] as Point[];
  }

  let last = hub;
  return branches.flatMap((spans, place) => {
    const junction = `${spans[0]?.edge.id} junction`;
    append(draft.helpers, hub, { id: junction, isJunction: true });
    stretches.push(addAway(last, sideOf(junction, near), { label: NO_SIZE, isShared: true }));
    last = sideOf(junction, far);
    return spans.map((span): [DiagramEdge, Join] => {
      const branch = addAway(last, span[end === "from" ? "to" : "from"], { label: span.text });
      const join: Join = (routes) => {
        const { label, points } = branch(routes);
        return { label, points: fromHub(straightened([...wayTo(place, routes), ...fromHub(points)])) };
      };
      return [span.edge, join];
    });
  });
}
