import { append, groupBy, required } from "../../model/collections.ts";
import type { DiagramEdge, DiagramNode } from "../diagram/diagram.ts";
import type { Text } from "../text/measure.ts";
import type { Figure } from "./figures.ts";
import { centre } from "./geometry.ts";
import { addLink, addLoop, type Draft, type Join } from "./links.ts";
import { type Arrival, portFigure } from "./port-figure.ts";
import { type ElkSettings, type Frame, type GraphNode, type Placement, type Route, runElk } from "./run-elk.ts";
import { addTrunk, findTrunks, type Span } from "./trunks.ts";

/** Nodes that edges join, with all that must be laid out together with them. */
export interface Group {
  tops: readonly DiagramNode[];
  /** Parents first. */
  members: { node: DiagramNode; parent?: string }[];
  edges: { edge: DiagramEdge; text: Text; leadsBack: boolean }[];
  figures: Map<string, Figure>;
  frames: Map<string, { caption: Text; padding: Frame["padding"] }>;
}

function pinName(edge: DiagramEdge, end: "source" | "target"): string {
  return `${edge.id} ${end}`;
}

/** Has ELK place a group. An edge that leads back goes in reversed, and its route is turned round again. */
export async function routeGroup(group: Group, settings: ElkSettings): Promise<Placement> {
  const { tops, edges, figures, frames } = group;
  const draft: Draft = { links: [], helpers: new Map() };
  const turning = loopsToSplit(group);
  const onTrunks = new Map(findTrunks(spansIn(group)).flatMap((trunk) => addTrunk(draft, trunk)));
  const endOf = (edge: DiagramEdge, end: "source" | "target"): string =>
    figures.get(edge[end])?.pins ? pinName(edge, end) : edge[end];
  const joins = edges.map(({ edge, text: label, leadsBack }): Join => {
    const source = endOf(edge, "source");
    const target = endOf(edge, "target");
    if (turning.has(edge)) return addLoop(draft, edge, { from: source, to: target, label });
    const link = { from: leadsBack ? target : source, to: leadsBack ? source : target, label };
    return onTrunks.get(edge) ?? addLink(draft, link);
  });

  function toNodes({ id, children = [] }: DiagramNode): GraphNode[] {
    const frame = frames.get(id);
    const node = frame ? { padding: frame.padding, children: children.flatMap(toNodes) } : required(figures, id);
    return [{ ...node, id }, ...(draft.helpers.get(id) ?? [])];
  }
  const placement = await runElk({ ...settings, nodes: tops.flatMap(toNodes), edges: draft.links });
  const routes = joins.map((join, index): Route => {
    const { points, label } = join(placement.routes);
    return { label, points: edges[index]?.leadsBack ? points.toReversed() : points };
  });
  return { ...placement, routes };
}

/** The edges that may share a trunk: those between two nodes with one parent, and at no port. */
function spansIn({ members, edges }: Group): Span[] {
  const parents = new Map(members.flatMap(({ node, parent }) => (node.ports ? [] : [[node.id, parent ?? ""]])));
  return edges.flatMap((each) => {
    const { source, target } = each.edge;
    if (source === target || !parents.has(source) || parents.get(source) !== parents.get(target)) return [];
    return { ...each, from: each.leadsBack ? target : source, to: each.leadsBack ? source : target };
  });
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
