import { idPrefix, idSuffix } from "../model/ids.ts";
import { type PartOutline, partAndPortIds } from "../records/outline.ts";
import {
  CONTAINMENT,
  type EdgeKind,
  type NodeKind,
  PART,
  PORT,
  RECORD_KIND_NAMES,
  RECORD_KINDS,
  type Row,
  type Rows,
} from "../store/graph-kinds.ts";

// "Wanted" is what the model says, named by stable ids. "Stored" is what the graph has, named by Neo4j's element ids.

export interface WantedNode {
  kind: NodeKind;
  id: string;
  row: Row;
  /** The part that aggregates a state, action or control node. */
  owner?: string;
}

export interface WantedEdge {
  kind: EdgeKind;
  id: string;
  row: Row;
  source: string;
  target: string;
}

export interface StoredNode {
  element: string;
  labels: string[];
  properties: Record<string, unknown>;
}

export interface StoredEdge {
  element: string;
  type: string;
  source: string;
  target: string;
  properties: Record<string, unknown>;
}

export interface Graph<Node, Edge> {
  nodes: Node[];
  edges: Edge[];
}

/** The part's own node and its ports'. */
export function partAndPortNodes(part: PartOutline): WantedNode[] {
  return [
    { kind: PART, id: part.id, row: [part.id, part.name, part.label ?? null, part.anchor ?? null] },
    ...(part.ports ?? []).map(({ id, name }) => ({ kind: PORT, id, row: [id, name, null, null] })),
  ];
}

/** Adds the part's records, and the edges that hang it under its parent and its ports under it. */
export function addPart(graph: Graph<WantedNode, WantedEdge>, part: PartOutline, rows: Rows): void {
  for (const name of RECORD_KIND_NAMES) {
    const kind = RECORD_KINDS[name];
    for (const row of rows[name]) {
      const id = row[0] as string;
      if ("label" in kind) graph.nodes.push({ kind, id, row, owner: part.id });
      else graph.edges.push({ kind, id, row, source: row.at(-2) as string, target: row.at(-1) as string });
    }
  }
  for (const target of partAndPortIds(part)) {
    const source = target === part.id ? part.parent_id : part.id;
    if (source === null) continue;
    const id = idPrefix(part.id) + idSuffix("contains", source, target);
    graph.edges.push({ kind: CONTAINMENT, id, row: [id], source, target });
  }
}
