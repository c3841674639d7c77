import { append, closure, groupBy } from "../../model/collections.ts";
import type { Diagram, DiagramEdge, DiagramNode, Link } from "../diagram/diagram.ts";

/** An edge between two nodes of one level, or between what they hold. `source` and `target` are those two nodes. */
export interface LevelEdge extends Link {
  edge: DiagramEdge;
}

/** How a diagram's edges fall on its nested levels. */
export interface Levels {
  /** By the id of the node that holds the level. The top level has none. */
  edgesIn: ReadonlyMap<string | undefined, LevelEdge[]>;
  /** The nodes whose border an edge crosses, or meets from inside. What any other node holds is laid out alone. */
  crossed: ReadonlySet<string>;
}

export function levelsOf({ nodes, edges }: Diagram): Levels {
  const paths = new Map<string, string[]>();
  function index(level: readonly DiagramNode[], around: readonly string[]): void {
    for (const { id, children = [] } of level) {
      const path = [...around, id];
      paths.set(id, path);
      index(children, path);
    }
  }
  index(nodes, []);

  const edgesIn = new Map<string | undefined, LevelEdge[]>();
  const crossed = new Set<string>();
  for (const edge of edges) {
    const from = paths.get(edge.source) ?? [];
    const to = paths.get(edge.target) ?? [];
    let depth = 0;
    while (depth < Math.min(from.length, to.length) - 1 && from[depth] === to[depth]) depth++;
    append(edgesIn, from[depth - 1], { edge, source: from[depth] as string, target: to[depth] as string });
    for (const id of [...from.slice(depth, -1), ...to.slice(depth, -1)]) crossed.add(id);
  }
  return { edgesIn, crossed };
}

/** A level's nodes and edges, in groups that no edge joins. */
export function connectedGroups(
  nodes: readonly DiagramNode[],
  edges: readonly LevelEdge[],
): { nodes: DiagramNode[]; edges: LevelEdge[] }[] {
  const neighbours = new Map<string, string[]>();
  for (const { source, target } of edges) {
    append(neighbours, source, target);
    append(neighbours, target, source);
  }
  const groupOf = new Map<string, string>();
  for (const { id } of nodes) {
    if (groupOf.has(id)) continue;
    for (const member of closure([id], (each) => neighbours.get(each) ?? [])) groupOf.set(member, id);
  }
  const edgesOf = groupBy(edges, ({ source }) => groupOf.get(source));
  const groups = groupBy(nodes, ({ id }) => groupOf.get(id));
  return Array.from(groups, ([group, members]) => ({ nodes: members, edges: edgesOf.get(group) ?? [] }));
}
