import type { DiagramNode } from "./diagram.ts";

/** Each part's nodes, in a box of its own unless they all belong to the view's one part. */
export function inPartBoxes<T extends { parent_part: string }>(
  parts: ReadonlyMap<string, T[]>,
  ownId: string | undefined,
  draw: (elements: T[], partId: string) => DiagramNode[],
): DiagramNode[] {
  return [...parts].flatMap(([id, elements]): DiagramNode[] => {
    const children = draw(elements, id);
    if (parts.size === 1 && id === ownId) return children;
    return [{ id, shape: "part", name: `part ${elements[0]?.parent_part}`, children }];
  });
}
