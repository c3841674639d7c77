import type { PlacedNode } from "../../records/layout.ts";
import { centre, type Point } from "./geometry.ts";

/** ELK ends a route at a node's box. This leads it on to the outline of the node itself. */
export function endedAt(node: PlacedNode, points: readonly Point[]): Point[] {
  const [before, end] = points.slice(-2) as [Point, Point];
  const middle = centre(node);
  const dx = end.x - middle.x;
  const dy = end.y - middle.y;
  if (node.shape === "diamond") {
    const isUpright = Math.abs(end.x - before.x) < Math.abs(end.y - before.y);
    const tip = isUpright
      ? { x: end.x, y: middle.y + dy * (1 - Math.abs(dx) / (node.width / 2)) }
      : { x: middle.x + dx * (1 - Math.abs(dy) / (node.height / 2)), y: end.y };
    return [...points.slice(0, -1), tip];
  }
  if (node.shape !== "dot" && node.shape !== "target" && node.shape !== "circle") {
    // The box of a part with ports is as wide as they reach.
    return [...points.slice(0, -1), { ...end, x: Math.min(Math.max(end.x, node.x), node.x + node.width) }];
  }
  const share = node.width / 2 / Math.hypot(dx, dy);
  const tip = { x: middle.x + dx * share, y: middle.y + dy * share };
  // A last stretch that is shorter than an arrowhead would only turn the head askew.
  return [...(Math.hypot(tip.x - end.x, tip.y - end.y) < 8 ? points.slice(0, -1) : points), tip];
}
