import { append, groupBy, required } from "../../model/collections.ts";
import type { DiagramEdge, DiagramNode } from "../diagram/diagram.ts";
import type { Text } from "../text/measure.ts";
import type { Figure } from "./figures.ts";
import { centre } from "./geometry.ts";
import { type Arrival, portFigure } from "./port-figure.ts";
import {
  type ElkSettings,
  type Frame,
  type GraphEdge,
  type GraphNode,
  type Placement,
  type Route,
  runElk,
} from "./run-elk.ts";

/** Nodes that edges join, with all that must be laid out together with them. */
export interface Group {
  tops: readonly DiagramNode[];
  /** Parents first. */
  members: { node: DiagramNode; parent?: string }[];
  edges: { edge: DiagramEdge; text: Text; leadsBack: boolean }[];
  figures: Map<string, Figure>;
  frames: Map<string, { caption: Text; padding: Frame["padding"] }>;
}

const NO_SIZE = { width: 0, height: 0 };

function pinName(edge: DiagramEdge, end: "source" | "target"): string {
  return `${edge.id} ${end}`;
}

/** Has ELK place a group. An edge that leads back goes in reversed, and its route is turned round again. */
export async function routeGroup(group: Group, settings: ElkSettings): Promise<Placement> {
  const { tops, edges, figures, frames } = group;
  const turning = loopsToSplit(group);
  const turnsAt = groupBy(turning, ({ source }) => source);
  const turnOf = ({ id }: DiagramEdge): string => `${id} turn`;

  function toNodes({ id, children = [] }: DiagramNode): GraphNode[] {
    const frame = frames.get(id);
    const turns = turnsAt.get(id)?.map((edge) => ({ id: turnOf(edge), ...NO_SIZE })) ?? [];
    const node = frame ? { padding: frame.padding, children: children.flatMap(toNodes) } : required(figures, id);
    return [{ ...node, id }, ...turns];
  }
  const endOf = (edge: DiagramEdge, end: "source" | "target"): string =>
    figures.get(edge[end])?.pins ? pinName(edge, end) : edge[end];
  const links = edges.flatMap(({ edge, text: label, leadsBack }): GraphEdge[] => {
    const source = endOf(edge, "source");
    const target = endOf(edge, "target");
    if (!turning.has(edge)) return [{ from: leadsBack ? target : source, to: leadsBack ? source : target, label }];
    return [
      { from: source, to: turnOf(edge), label },
      { from: target, to: turnOf(edge), label: NO_SIZE },
    ];
  });

  const placement = await runElk({ ...settings, nodes: tops.flatMap(toNodes), edges: links });
  const found = placement.routes.values();
  const routes = edges.map(({ edge, leadsBack }): Route => {
    const { points, label }: Route = found.next().value as Route;
    if (!turning.has(edge)) return { label, points: leadsBack ? points.toReversed() : points };
    return { label, points: [...points, ...(found.next().value as Route).points.toReversed()] };
  });
  return { ...placement, routes };
}

/** ELK leads a node's loops across each other's labels. So where it has several, each is two edges that meet at a turn. */
function loopsToSplit({ edges }: Group): Set<DiagramEdge> {
  const loops = edges.flatMap(({ edge }) => (edge.source === edge.target ? edge : []));
  const byNode = [...groupBy(loops, ({ source }) => source).values()];
  return new Set(byNode.filter((own) => own.length > 1 || own[0]?.sourcePort || own[0]?.targetPort).flat());
}

/** Puts each part's ports where a layout without them has its arrows. */
export function pinPorts({ members, edges, figures }: Group, { boxes, routes }: Placement): void {
  const arrivals = new Map<string, Arrival[]>();
  for (const [index, { edge }] of edges.entries()) {
    for (const end of ["source", "target"] as const) {
      const { x, y } = routes[index]?.points.at(end === "source" ? 0 : -1) ?? { x: 0, y: 0 };
      const isLeft = x < centre(required(boxes, edge[end])).x;
      append(arrivals, edge[end], { pin: pinName(edge, end), port: edge[`${end}Port`], isLeft, y });
    }
  }
  for (const { node } of members) if (node.ports) figures.set(node.id, portFigure(node, arrivals.get(node.id) ?? []));
}
