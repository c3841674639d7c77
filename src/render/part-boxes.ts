import type { DotGraph } from "./dot-graph.ts";
import { caption, FAINT } from "./dot-look.ts";

/** Draws each part's elements, in a box of its own unless they all belong to the view's one part. */
export function drawByPart<T extends { parent_part: string; parent_part_id: string }>(
  graph: DotGraph,
  parts: ReadonlyMap<string, T[]>,
  ownId: string | undefined,
  draw: (elements: T[]) => void,
): void {
  for (const [id, elements] of parts) {
    if (parts.size === 1 && id === ownId) draw(elements);
    else {
      const look = {
        label: caption(`part ${elements[0]?.parent_part}`),
        labeljust: "l",
        style: "solid",
        color: `"${FAINT}"`,
        margin: 14,
      };
      graph.box({ id }, look, () => draw(elements));
    }
  }
}
