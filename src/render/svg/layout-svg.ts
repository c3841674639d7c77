import type { XmlElement } from "../../formats/text/write-xml.ts";
import type { Layout, PlacedEdge, PlacedNode } from "../../records/layout.ts";
import type { Point } from "../layout/geometry.ts";
import { FAINT, INK, ITEM_COLOUR, NODE_FILL, PART_FILL } from "../look.ts";
import { CHANGE_MARKS } from "../notation.ts";
import { type Attributes, drawLabel, element, svgDocument, tenths } from "./svg-elements.ts";

const HEAD = { length: 9, halfWidth: 4 };
const BEND_RADIUS = 6;

/** Colours are plain attributes, so that a page's style sheet can replace them by class. */
export function layoutSvg(layout: Layout): string {
  return svgDocument(layout, [
    element("g", { class: "title" }, drawLabel(layout.title, INK)),
    ...layoutElements(layout),
  ]);
}

/** The layout's nodes and edges, or those of them that are chosen. */
export function layoutElements(
  layout: Layout,
  { nodes, edges }: Pick<Layout, "nodes" | "edges"> = layout,
): XmlElement[] {
  const frames = new Set(layout.nodes.map(({ parent }) => parent));
  return [...nodes.map((node) => drawNode(node, frames.has(node.id))), ...edges.map(drawEdge)];
}

function group(drawn: PlacedNode | PlacedEdge, classes: string, content: XmlElement[]): XmlElement {
  const { id, ids, change } = drawn;
  const { hides, parent }: Partial<PlacedNode> = "shape" in drawn ? drawn : {};
  return element(
    "g",
    {
      id,
      "data-ids": ids?.join(" "),
      "data-hides": hides?.join(" "),
      "data-parent": parent,
      class: change ? `${classes} ${change}` : classes,
    },
    content,
  );
}

function stroke({ change }: PlacedNode | PlacedEdge, colour: string, isDashed: boolean): Attributes {
  const dashes = change === "deleted" ? "2 3" : isDashed ? "6 4" : undefined;
  const pen = change ? { stroke: CHANGE_MARKS[change].colour, "stroke-width": 2 } : { stroke: colour };
  return { ...pen, "stroke-dasharray": dashes };
}

function drawNode(node: PlacedNode, isFrame: boolean): XmlElement {
  const { shape, change, label, details } = node;
  const colour = change ? CHANGE_MARKS[change].colour : INK;
  const classes = `node ${shape === "outside-part" ? "part outside" : shape}${isFrame ? " frame" : ""}`;
  return group(node, classes, [
    ...drawShape(node, isFrame),
    ...[label, details].flatMap((text) => (text ? drawLabel(text, colour) : [])),
  ]);
}

function drawShape(node: PlacedNode, isFrame: boolean): XmlElement[] {
  const { shape, change, x, y, width, height, details } = node;
  const isDashed = shape === "dashed" || shape === "region" || shape === "outside-part";
  const pen = stroke(node, isDashed || shape === "part" || shape === "note" ? FAINT : INK, isDashed);
  const isWhite =
    isDashed ||
    isFrame ||
    shape === "diamond" ||
    shape === "circle" ||
    shape === "target" ||
    shape === "port" ||
    shape === "note";
  const usualFill = shape === "part" ? PART_FILL : isWhite ? "white" : NODE_FILL;
  const hollow = { class: "shape", fill: change && !isFrame ? CHANGE_MARKS[change].fill : usualFill, ...pen };
  const solid = { class: "shape solid", fill: change ? CHANGE_MARKS[change].colour : INK };
  const cx = tenths(x + width / 2);
  const cy = tenths(y + height / 2);
  const circle = (r: number, look: Attributes): XmlElement => element("circle", { cx, cy, r, ...look });
  const rect = (inset: number, rx: number, look: Attributes): XmlElement =>
    element("rect", {
      x: tenths(x + inset),
      y: tenths(y + inset),
      width: tenths(width - 2 * inset),
      height: tenths(height - 2 * inset),
      rx,
      ...look,
    });

  if (shape === "dot") return [circle(width / 2, solid)];
  if (shape === "circle") return [circle(width / 2, hollow)];
  if (shape === "target") return [circle(width / 2, hollow), circle(width / 2 - 4, solid)];
  if (shape === "bar") return [rect(0, 1, solid)];
  if (shape === "diamond") {
    const d = `M${cx} ${y}L${tenths(x + width)} ${cy}L${cx} ${tenths(y + height)}L${x} ${cy}z`;
    return [element("path", { d, ...hollow })];
  }
  if (shape === "port") return [rect(0, 0, hollow)];

  const isSquare = shape === "part" || shape === "outside-part" || shape === "note";
  const inset = shape === "final" ? 3 : 0;
  const box = [rect(0, isSquare ? 2 : 9, hollow)];
  // A fold is a pile of two boxes.
  if (node.hides) box.unshift(rect(0, isSquare ? 2 : 9, { ...hollow, class: "pile", transform: "translate(3 3)" }));
  if (inset) box.push(rect(inset, 6, hollow));
  if (details) {
    const d = `M${x + inset} ${tenths(details.y - 4)}h${tenths(width - 2 * inset)}`;
    box.push(element("path", { class: "rule", d, stroke: FAINT, "stroke-width": 0.5 }));
  }
  return box;
}

function drawEdge(edge: PlacedEdge): XmlElement {
  const { kind, change, points, label } = edge;
  const usual = kind === "item" ? ITEM_COLOUR : INK;
  const colour = change ? CHANGE_MARKS[change].colour : usual;
  const [before, tip] = points.slice(-2) as [Point, Point];
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const behindTip = (back: number, aside: number): Point => ({
    x: tip.x - back * Math.cos(angle) - aside * Math.sin(angle),
    y: tip.y - back * Math.sin(angle) + aside * Math.cos(angle),
  });
  const head = [tip, behindTip(HEAD.length, HEAD.halfWidth), behindTip(HEAD.length, -HEAD.halfWidth)];
  const line = roundedPath([...points.slice(0, -1), behindTip(2, 0)]);
  return group(edge, kind === "item" ? "edge item" : "edge", [
    element("path", { class: "line", d: line, fill: "none", ...stroke(edge, usual, kind === "item") }),
    element("path", { class: "head", d: `M${head.map(written).join("L")}z`, fill: colour }),
    ...(label ? drawLabel(label, colour) : []),
  ]);
}

function written({ x, y }: Point): string {
  return `${tenths(x)} ${tenths(y)}`;
}

/** Round bends tell an edge that turns from two that cross. */
function roundedPath(points: readonly Point[]): string {
  function towards(from: Point, to: Point): Point {
    const share = Math.min(BEND_RADIUS / Math.hypot(to.x - from.x, to.y - from.y), 0.5);
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
  }
  const pieces = points.map((point, index) => {
    const before = points[index - 1];
    const after = points[index + 1];
    if (!before || !after) return `${before ? "L" : "M"}${written(point)}`;
    return `L${written(towards(point, before))}Q${written(point)} ${written(towards(point, after))}`;
  });
  return pieces.join("");
}
