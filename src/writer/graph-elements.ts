import type { BehaviorRecords, RecordKind } from "../records/behavior-records.ts";
import { idPrefix, idSuffix } from "../records/ids.ts";
import { anchorIds, type PartOutline } from "../records/outline.ts";
import {
  CONTAINMENT,
  type EdgeKind,
  endsOf,
  type NodeKind,
  PART,
  PORT,
  RECORD_KINDS,
  type Value,
} from "../store/graph-kinds.ts";

// "Wanted" is what the model says, named by stable ids. "Held" is what the graph has, named by Neo4j's element ids.

export interface WantedNode {
  kind: NodeKind;
  id: string;
  /** In the order of the kind's columns. */
  values: Value[];
  /** The part that aggregates a state, action or control node. */
  owner?: string;
}

export interface WantedEdge {
  kind: EdgeKind;
  id: string;
  values: Value[];
  source: string;
  target: string;
}

export interface HeldNode {
  element: string;
  labels: string[];
  properties: Record<string, unknown>;
}

export interface HeldEdge {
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
export function wantedAnchors(part: PartOutline): WantedNode[] {
  return [
    { kind: PART, id: part.id, values: [part.id, part.name, part.label ?? null, part.anchor ?? null] },
    ...(part.ports ?? []).map(({ id, name }) => ({ kind: PORT, id, values: [id, name, null, null] })),
  ];
}

/** The part's records, and the edges that hang it under its parent and its ports under it. */
export function wantedGraph(part: PartOutline, records: BehaviorRecords): Graph<WantedNode, WantedEdge> {
  const graph: Graph<WantedNode, WantedEdge> = { nodes: [], edges: [] };
  for (const name of Object.keys(RECORD_KINDS) as RecordKind[]) {
    const kind = RECORD_KINDS[name];
    for (const record of records[name]) {
      const [source, target] = endsOf(kind, record) as [string, string];
      const [id, values] = [record.stable_id, kind.values(record)];
      if ("type" in kind) graph.edges.push({ kind, id, values, source, target });
      else graph.nodes.push({ kind, id, values, owner: source });
    }
  }
  for (const target of anchorIds(part)) {
    const source = target === part.id ? part.parent_id : part.id;
    if (source === null) continue;
    const id = idPrefix(part.id) + idSuffix("contains", source, target);
    graph.edges.push({ kind: CONTAINMENT, id, values: [id], source, target });
  }
  return graph;
}
