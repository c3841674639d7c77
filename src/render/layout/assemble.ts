import { required } from "../../model/collections.ts";
import type { Label, PlacedEdge } from "../../records/layout.ts";
import type { Text } from "../text/measure.ts";
import { cornerOf } from "./captions.ts";
import { placed } from "./figures.ts";
import { joined, labelAt, type Piece, type Point } from "./geometry.ts";
import { endedAt } from "./outlines.ts";
import type { Group } from "./route-group.ts";
import type { Placement, Route } from "./run-elk.ts";

/** A group's nodes and edges at the places that ELK has found for them. */
export function assemble(
  { members, edges, figures, frames }: Group,
  placement: Placement,
  captions: Map<string, Point>,
): Piece {
  const pieces = members.map(({ node, parent }): Pick<Piece, "nodes" | "edges"> => {
    const box = required(placement.boxes, node.id);
    const frame = frames.get(node.id);
    if (frame) {
      const label = labelAt(frame.caption, captions.get(node.id) ?? cornerOf(box));
      return { nodes: [{ ...placed(node, box), parent, label }], edges: [] };
    }
    const piece = required(figures, node.id).place(box, box.aside);
    return { ...piece, nodes: piece.nodes.map((each) => (each.id === node.id ? { ...each, parent } : each)) };
  });
  const nodes = new Map(pieces.flatMap((piece) => piece.nodes).map((node) => [node.id, node]));
  const routed = edges.map(({ edge, text }, index): PlacedEdge => {
    const { id, ids, change, kind, sourcePort: source = edge.source, targetPort: target = edge.target } = edge;
    const route = placement.routes[index] as Route;
    const leaving = endedAt(required(nodes, source), route.points.toReversed()).reverse();
    const points = endedAt(required(nodes, target), leaving);
    return { id, ids, change, kind, source, target, points, label: edgeLabel(text, route) };
  });
  return joined(placement, [...pieces, { nodes: [], edges: routed }]);
}

/** The lines of a label on the left of its edge end at that edge. */
function edgeLabel(text: Text, { label, points }: Route): Label | undefined {
  const right = label.x + text.width;
  const middle = label.y + text.height / 2;
  const isOnLeft = points.some((from, index) => {
    const to = points[index + 1] ?? from;
    return Math.abs(from.x - right) < 8 && (from.y - middle) * (to.y - middle) <= 0;
  });
  return labelAt({ ...text, align: isOnLeft ? "right" : "left" }, label);
}
