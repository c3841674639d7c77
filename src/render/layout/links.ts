import { append } from "../../model/collections.ts";
import type { DiagramEdge } from "../diagram/diagram.ts";
import type { GraphEdge, GraphNode, Route } from "./run-elk.ts";

// An edge of the diagram is one or several links of the graph that ELK gets.

export const NO_SIZE = { width: 0, height: 0 };

/** The graph that ELK gets for a group, while it is being made. */
export interface Draft {
  links: GraphEdge[];
  /** By the node that they stand beside, the turns and junctions that are not drawn. */
  helpers: Map<string, GraphNode[]>;
}

/** Makes an edge's route from those of the links, in the direction in which ELK has it. */
export type Join = (routes: readonly Route[]) => Route;

export function addLink({ links }: Draft, link: GraphEdge): Join {
  const index = links.push(link) - 1;
  return (routes) => routes[index] as Route;
}

export function addLoop(draft: Draft, edge: DiagramEdge, { from, to, label }: GraphEdge): Join {
  const turn = `${edge.id} turn`;
  append(draft.helpers, edge.source, { id: turn, ...NO_SIZE });
  const out = addLink(draft, { from, to: turn, label });
  const back = addLink(draft, { from: to, to: turn, label: NO_SIZE });
  return (routes) => ({
    label: out(routes).label,
    points: [...out(routes).points, ...back(routes).points.toReversed()],
  });
}
