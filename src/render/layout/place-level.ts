import { required } from "../../model/collections.ts";
import type { DiagramNode } from "../diagram/diagram.ts";
import { assemble } from "./assemble.ts";
import { findCaptionPlace, paddingFor, safeIndent } from "./captions.ts";
import { frameFigure, leafFigure } from "./figures.ts";
import { folded } from "./fold.ts";
import { joined, type Piece, type Point, scaleToFit } from "./geometry.ts";
import { connectedGroups, type LevelEdge, type Levels } from "./levels.ts";
import { packRows } from "./pack-rows.ts";
import { portFigure } from "./port-figure.ts";
import { edgesLeadingBack, type Reading } from "./reading-order.ts";
import { type Group, pinPorts, routeGroup } from "./route-group.ts";
import type { ElkSettings } from "./run-elk.ts";
import { captionText, edgeText } from "./texts.ts";

export interface Context extends ElkSettings, Levels {
  reading: Reading;
  /** Cut a chain that is too long for a screen into several. */
  folds: boolean;
}

/** A larger group is laid out only once, so its captions get their room beforehand. */
const MOST_EDGES_TO_REPEAT = 50;

/** Lays out the nodes of one level, and all that they hold. */
export async function placeLevel(
  nodes: readonly DiagramNode[],
  owner: string | undefined,
  context: Context,
): Promise<Piece> {
  const pieces: Piece[] = [];
  for (const { nodes: tops, edges } of connectedGroups(nodes, context.edgesIn.get(owner) ?? [])) {
    const piece = await placeGroup(await gather(tops, edges, context), context);
    pieces.push(context.folds && scaleToFit(piece) < 1 ? folded(piece, context.direction) : piece);
  }
  return packRows(pieces);
}

async function gather(tops: readonly DiagramNode[], topEdges: readonly LevelEdge[], context: Context): Promise<Group> {
  const group: Group = { tops, members: [], edges: [], figures: new Map(), frames: new Map() };
  function add(nodes: readonly DiagramNode[], edges: readonly LevelEdge[], parent?: string): void {
    const ids = nodes.map(({ id }) => id);
    const back = new Set(edgesLeadingBack(ids, edges, context.reading));
    for (const each of edges)
      group.edges.push({ edge: each.edge, text: edgeText(each.edge), leadsBack: back.has(each) });
    for (const node of nodes) {
      group.members.push({ node, parent });
      if (!context.crossed.has(node.id)) continue;
      const caption = captionText(node);
      group.frames.set(node.id, { caption, padding: paddingFor(caption) });
      add(node.children ?? [], context.edgesIn.get(node.id) ?? [], node.id);
    }
  }
  add(tops, topEdges);

  const arrows = arrowsAtOneSide(group);
  for (const { node } of group.members.filter((member) => !group.frames.has(member.node.id))) {
    const { id, children, ports } = node;
    if (children) group.figures.set(id, frameFigure(node, await placeLevel(children, id, context)));
    else if (ports) group.figures.set(id, { ...portFigure(node, []), pins: undefined });
    else group.figures.set(id, leafFigure(node, context.direction, arrows(id)));
  }
  return group;
}

function arrowsAtOneSide({ edges }: Group): (id: string) => number {
  const ahead = new Map<string, number>();
  const behind = new Map<string, number>();
  for (const { edge, leadsBack } of edges) {
    const [from, to] = leadsBack ? [edge.target, edge.source] : [edge.source, edge.target];
    ahead.set(from, (ahead.get(from) ?? 0) + (from === to ? 2 : 1));
    behind.set(to, (behind.get(to) ?? 0) + 1);
  }
  return (id) => Math.max(ahead.get(id) ?? 0, behind.get(id) ?? 0);
}

async function placeGroup(group: Group, context: Context): Promise<Piece> {
  const [only] = group.figures.values();
  if (only && group.edges.length === 0 && !only.aside?.height)
    return joined(only, [only.place({ ...only, x: 0, y: 0 })]);

  if (group.members.some(({ node }) => node.ports)) pinPorts(group, await routeGroup(group, context));
  const isRepeatable = group.edges.length <= MOST_EDGES_TO_REPEAT;
  for (let round = isRepeatable ? 0 : 2; ; round++) {
    if (round === 2) for (const { caption, padding } of group.frames.values()) padding.left = safeIndent(caption);
    const placement = await routeGroup(group, context);
    const captions = new Map<string, Point>();
    for (const [id, { caption, padding }] of group.frames) {
      const found = findCaptionPlace(caption, required(placement.boxes, id), placement.routes);
      if ("place" in found) captions.set(id, found.place);
      else Object.assign(padding, { left: padding.left + found.left, right: padding.right + found.right });
    }
    if (round === 2 || captions.size === group.frames.size) return assemble(group, placement, captions);
  }
}
