import type { Layout } from "../../records/layout.ts";
import { allNodes, type Diagram } from "../diagram/diagram.ts";
import { DETAIL_SIZE, TITLE_SIZE } from "../look.ts";
import { CHANGE_MARKS } from "../notation.ts";
import { block, linesOf, type Text } from "../text/measure.ts";
import { moved, type Piece, scaleToFit } from "./geometry.ts";
import { levelsOf } from "./levels.ts";
import { type Context, placeLevel } from "./place-level.ts";

/** The most natural first. */
const ARRANGEMENTS: Pick<Context, "direction" | "reading">[] = [
  { direction: "down", reading: "long" },
  { direction: "down", reading: "short" },
  { direction: "right", reading: "long" },
  { direction: "right", reading: "short" },
];

/** A less natural arrangement must be this much larger on a screen. */
const WORTHWHILE_GAIN = 1.1;

const MARGIN = 16;
const TITLE_CHARACTERS = 90;

/** At this scale the smallest text is still 10.5 px high. */
const LEGIBLE_SCALE = 10.5 / DETAIL_SIZE;

/** Further arrangements are tried while their edges together stay within this number. */
const EDGES_IN_FURTHER_TRIES = 100;

/** Takes the first arrangement that can be read whole on a screen, or else the one that comes nearest. */
export async function layOut(diagram: Diagram): Promise<Layout> {
  const levels = levelsOf(diagram);
  const nodes = allNodes(diagram.nodes);
  const hasPorts = nodes.some(({ ports }) => ports);
  const title = titleOf(
    diagram,
    [...nodes, ...diagram.edges].some(({ change }) => change),
  );
  const known = new Map();
  let best: Layout | undefined;
  // Ports stand at the sides of a part, so a picture with ports reads to the right.
  const arrangements = ARRANGEMENTS.filter(({ direction }) => !hasPorts || direction === "right");
  for (const arrangement of arrangements.slice(0, 1 + EDGES_IN_FURTHER_TRIES / diagram.edges.length)) {
    for (const folds of [false, true]) {
      const piece = await placeLevel(diagram.nodes, undefined, { ...arrangement, ...levels, folds, known });
      const layout = titled(piece, title);
      if (scaleToFit(layout) >= LEGIBLE_SCALE) return layout;
      if (!best || scaleToFit(layout) > WORTHWHILE_GAIN * scaleToFit(best)) best = layout;
    }
  }
  return best as Layout;
}

function titleOf({ title, notes }: Diagram, hasChanges: boolean): Text {
  const legend = Object.entries(CHANGE_MARKS).map(([change, { sign }]) => `${sign} ${change}`);
  const below = hasChanges ? [...notes, legend.join(", ")] : notes;
  const lines = below.flatMap((note) => linesOf(note, DETAIL_SIZE, "faint", TITLE_CHARACTERS));
  return block([...linesOf(title, TITLE_SIZE, undefined, TITLE_CHARACTERS), ...lines], "left");
}

function titled(piece: Piece, title: Text): Layout {
  const top = title.height + 2 * MARGIN;
  const { nodes, edges } = moved(piece, { x: MARGIN, y: top });
  const width = Math.ceil(Math.max(piece.width, title.width) + 2 * MARGIN);
  return {
    width,
    height: Math.ceil(top + piece.height + MARGIN),
    title: { ...title, x: MARGIN, y: MARGIN },
    nodes,
    edges,
  };
}
