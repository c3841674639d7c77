import { groupBy } from "../../model/collections.ts";
import type { PlacedNode } from "../../records/layout.ts";
import type { DiagramNode } from "../diagram/diagram.ts";
import type { Text } from "../text/measure.ts";
import { CAPTION_INSET, type Figure, placed } from "./figures.ts";
import { labelAt, moved, type Point } from "./geometry.ts";
import { captionText, nameText } from "./texts.ts";

/** An arrow's end at a part, and where a first layout, which knew no ports, put it. */
export interface Arrival {
  pin: string;
  port?: string;
  isLeft: boolean;
  y: number;
}

/** A port with its arrows, or one arrow that has no port. */
interface Slot {
  port?: DiagramNode;
  name?: Text;
  arrivals: Arrival[];
}

const SQUARE = 10;
/** Between two arrows at one side. */
const PITCH = 24;

/** A part with its ports on its left and right. Each arrow has a place of its own at its port. */
export function portFigure(node: DiagramNode, arrivals: readonly Arrival[]): Figure {
  const caption = captionText(node);
  const sides = bySide(node.ports ?? [], arrivals);
  const widest = (slots: readonly Slot[]): number =>
    slots.reduce((most, { name }) => Math.max(most, name?.width ?? 0), 0);
  const width =
    Math.max(caption.width, widest(sides.left) + PITCH + widest(sides.right)) + 2 * CAPTION_INSET.x + SQUARE;

  const pins = new Map<string, Point>();
  const ports: PlacedNode[] = [];
  function stack(slots: readonly Slot[], isLeft: boolean): number {
    let y = caption.height + CAPTION_INSET.y + 4;
    for (const { port, name, arrivals: own } of slots) {
      const span = Math.max(own.length - 1, 0) * PITCH;
      const height = Math.max(span + PITCH, (name?.height ?? 0) + 6);
      const first = y + (height - span) / 2;
      const edge = port ? 0 : SQUARE / 2;
      for (const [index, { pin }] of own.entries())
        pins.set(pin, { x: isLeft ? edge : width - edge, y: first + index * PITCH });
      if (port && name) {
        const square = { x: isLeft ? 0 : width - SQUARE, y: first - SQUARE / 2, width: SQUARE, height: span + SQUARE };
        const x = isLeft ? SQUARE + 5 : width - SQUARE - 5 - name.width;
        ports.push({
          ...placed(port, square),
          parent: node.id,
          label: labelAt(name, { x, y: y + (height - name.height) / 2 }),
        });
      }
      y += height;
    }
    return y + 4;
  }
  const height = Math.max(stack(sides.left, true), stack(sides.right, false));

  const frame = { x: SQUARE / 2, y: 0, width: width - SQUARE, height };
  const label = labelAt(caption, { x: frame.x + CAPTION_INSET.x, y: CAPTION_INSET.y });
  const piece = { width, height, nodes: [{ ...placed(node, frame), label }, ...ports], edges: [] };
  return { width, height, pins, place: (box) => moved(piece, box) };
}

/** A port goes to the side where most of its arrows were, and one without arrows to the emptier side. */
function bySide(ports: readonly DiagramNode[], arrivals: readonly Arrival[]): { left: Slot[]; right: Slot[] } {
  const at = groupBy(
    arrivals.toSorted((a, b) => a.y - b.y),
    ({ port }) => port,
  );
  const slots: Slot[] = [
    ...ports.map((port) => ({ port, name: nameText(port), arrivals: at.get(port.id) ?? [] })),
    ...(at.get(undefined) ?? []).map((arrival) => ({ arrivals: [arrival] })),
  ];
  const heightOf = ({ arrivals: own }: Slot): number =>
    own.length > 0 ? own.reduce((sum, { y }) => sum + y, 0) / own.length : Number.MAX_VALUE;
  const left: Slot[] = [];
  const right: Slot[] = [];
  for (const slot of slots.sort((a, b) => heightOf(a) - heightOf(b))) {
    const lean = slot.arrivals.reduce((sum, { isLeft }) => sum + (isLeft ? 1 : -1), 0) || right.length - left.length;
    (lean >= 0 ? left : right).push(slot);
  }
  return { left, right };
}
