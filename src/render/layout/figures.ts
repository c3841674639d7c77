import type { PlacedNode } from "../../records/layout.ts";
import type { DiagramNode } from "../diagram/diagram.ts";
import type { Text } from "../text/measure.ts";
import { type Box, centredIn, joined, labelAt, moved, type Piece, type Point, type Size } from "./geometry.ts";
import { captionText, detailsText, nameText } from "./texts.ts";

/** A node that ELK places as one box. */
export interface Figure extends Size {
  /** A text that has no room inside. */
  aside?: Text;
  /** Where its edges must end, by `pinName`. Without these, ELK chooses, and widens the box for many. */
  pins?: ReadonlyMap<string, Point>;
  /** What is drawn in the box that it was given. The node itself comes first. */
  place(box: Box, asideAt?: Point): Piece;
}

export type Direction = "down" | "right";

/** Between a border and the nodes inside it. */
export const PADDING = 14;
/** Between a border and a caption. */
export const CAPTION_INSET: Point = { x: 12, y: 8 };

const TEXT_INSET: Point = { x: 12, y: 8 };
const DIAMETERS = { dot: 14, target: 22, circle: 30 };
/** Arrows that crowd at a small circle fan out over this distance. */
const FAN = 22;

export function placed({ id, ids, hides, change, shape }: DiagramNode, { x, y, width, height }: Box): PlacedNode {
  return { id, ids, hides, change, shape, x, y, width, height };
}

function alone(node: PlacedNode): Piece {
  return { width: node.width, height: node.height, nodes: [node], edges: [] };
}

/** A node that holds no others. `arrows` is the most that meet it on one side. */
export function leafFigure(node: DiagramNode, direction: Direction, arrows: number): Figure {
  const { shape } = node;
  if (shape === "diamond") return diamondFigure(node);
  if (shape === "bar") return barFigure(node, direction);
  return shape === "dot" || shape === "target" || shape === "circle"
    ? roundFigure(node, DIAMETERS[shape], arrows)
    : boxFigure(node);
}

function boxFigure(node: DiagramNode): Figure {
  const name = nameText(node);
  const details = detailsText(node);
  const inset = node.shape === "port" ? { x: 8, y: 4 } : TEXT_INSET;
  const detailsHeight = details.height > 0 ? details.height + 1.5 * inset.y : 0;
  return {
    width: Math.max(name.width, details.width, 16) + 2 * inset.x,
    height: name.height + 2 * inset.y + detailsHeight,
    place(box) {
      const head = { ...box, height: detailsHeight > 0 ? name.height + 2 * inset.y : box.height };
      return alone({
        ...placed(node, box),
        label: labelAt(name, centredIn(head, name)),
        details: labelAt(details, { x: box.x + inset.x, y: box.y + head.height + inset.y / 2 }),
      });
    },
  };
}

function diamondFigure(node: DiagramNode): Figure {
  const text = { ...captionText(node), align: "center" as const };
  const isEmpty = text.lines.length === 0;
  // The text's corners stay inside where its shares of the width and of the height add up to less than one.
  return {
    width: isEmpty ? 28 : Math.ceil(1.6 * (text.width + 10)),
    height: isEmpty ? 28 : Math.ceil(2.7 * (text.height + 2)),
    place: (box) => alone({ ...placed(node, box), label: labelAt(text, centredIn(box, text)) }),
  };
}

function barFigure(node: DiagramNode, direction: Direction): Figure {
  const aside = captionText(node);
  return {
    ...(direction === "down" ? { width: 72, height: 6 } : { width: 6, height: 56 }),
    aside,
    place: (box, asideAt) => alone({ ...placed(node, box), label: asideAt && labelAt(aside, asideAt) }),
  };
}

function roundFigure(node: DiagramNode, diameter: number, arrows: number): Figure {
  const isLettered = node.shape === "circle";
  const letter = nameText({ ...node, change: undefined });
  const aside = captionText({ ...node, name: "" });
  const room = diameter + (arrows > 1 ? 2 * FAN : 0);
  return {
    width: room,
    height: room,
    aside,
    place(box, asideAt) {
      const circle = placed(node, centredIn(box, { width: diameter, height: diameter }));
      const beside = asideAt && labelAt(aside, asideAt);
      return alone({ ...circle, label: isLettered ? centredIn(box, letter) : undefined, details: beside });
    },
  };
}

/** A node around others, which are laid out already. */
export function frameFigure(node: DiagramNode, inside: Piece): Figure {
  const caption = captionText(node);
  const top = caption.height + 2 * CAPTION_INSET.y;
  return {
    width: Math.max(inside.width + 2 * PADDING, caption.width + 2 * CAPTION_INSET.x),
    height: top + inside.height + PADDING,
    place(box) {
      const label = labelAt(caption, { x: box.x + CAPTION_INSET.x, y: box.y + CAPTION_INSET.y });
      const room = { ...box, y: box.y + top, height: box.height - top - PADDING };
      const nodes = inside.nodes.map((each) => ({ ...each, parent: each.parent ?? node.id }));
      return joined(box, [
        alone({ ...placed(node, box), label }),
        moved({ ...inside, nodes }, centredIn(room, inside)),
      ]);
    },
  };
}
