import { compareText, groupBy } from "../model/collections.ts";

// Order comes from names alone. The graph keeps no positions, so moving a declaration changes no view.

interface Named {
  stable_id: string;
  name: string;
}

export function byName(a: Named, b: Named): number {
  return compareText(a.name, b.name) || compareText(a.stable_id, b.stable_id);
}

/** The nodes inside `top`, down to `depth` further levels: each before its children, siblings as given. */
export function parentsFirst<T extends Named>(
  nodes: readonly T[],
  parentOf: (node: T) => string | null,
  top: string | null = null,
  depth = Number.POSITIVE_INFINITY,
): T[] {
  const children = groupBy(nodes, parentOf);
  const ordered: T[] = [];
  const stack: [T, number][] = [];
  const push = (parent: string | null, level: number): void => {
    for (const child of children.get(parent)?.reverse() ?? []) stack.push([child, level]);
  };
  push(top, 0);
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [node, level] = next;
    ordered.push(node);
    if (level < depth) push(node.stable_id, level + 1);
  }
  return ordered;
}

/** The edges with both ends among `nodes`, in the order of their ends. */
export function edgesAmong<E extends { id: string; source: string; target: string }>(
  edges: readonly E[],
  nodes: readonly { id: string }[],
): E[] {
  const places = new Map(nodes.map((node, index) => [node.id, index]));
  const place = (id: string): number => places.get(id) ?? 0;
  return edges
    .filter((edge) => places.has(edge.source) && places.has(edge.target))
    .sort((a, b) => place(a.source) - place(b.source) || place(a.target) - place(b.target) || compareText(a.id, b.id));
}
