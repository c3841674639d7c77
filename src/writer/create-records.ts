import { batches } from "../model/collections.ts";
import type { GraphKind } from "../store/graph-kinds.ts";
import {
  CONTAINMENT,
  type EdgeKind,
  labelName,
  type NodeKind,
  OWN_LABEL,
  RECORD_KINDS,
  type Value,
} from "../store/graph-kinds.ts";
import { Unavailable } from "../store/neo4j-errors.ts";
import { type Column, toColumn, unpacked } from "./columns.ts";
import type { Graph, WantedEdge, WantedNode } from "./graph-elements.ts";
import { propertyMap, ROWS_A_QUERY, type Target } from "./rows.ts";

// Looking up an edge's ends costs more than creating it. So new nodes go in one batch with their edges, which name
// their ends by position in the batch.

const NODE_KINDS = Object.values(RECORD_KINDS).filter((kind) => "label" in kind);
const EDGE_KINDS: EdgeKind[] = [...Object.values(RECORD_KINDS).filter((kind) => "type" in kind), CONTAINMENT];

type ElementOf = (id: string) => string;

/** One table for each kind. After its fields comes the position of a node's owner, or those of an edge's ends. */
interface CreateBatch {
  nodes: Column[][];
  edges: Column[][];
  /** The element ids of the owners and ends that exist already. Their positions count down from -1. */
  existing: string[];
  /** Some row has an optional field, so the tables have those columns too. */
  withOptional: boolean;
}

const fieldsOf = (kind: GraphKind, withOptional: boolean): string[] =>
  withOptional ? kind.fields : kind.fields.slice(0, kind.requiredFields);
const cell = (index: number): string => `table[${index}][i]`;
const eachRowOf = (table: string): string =>
  `WITH ${unpacked(`$batch.${table}`)} AS table UNWIND range(0, size(coalesce(table[0], [])) - 1) AS i WITH table, i`;

const createNodes = (kind: NodeKind, index: number, withOptional: boolean): string => `CALL (existing) {
  ${eachRowOf(`nodes[${index}]`)}, existing[toInteger(${cell(-1)})] AS owner
  CREATE (owner)-[:AGGREGATES]->(n:${OWN_LABEL}:$($labels.Element):$($labels.${kind.label}) ${propertyMap({ ...kind, fields: fieldsOf(kind, withOptional) }, cell)})
  WITH n ORDER BY i RETURN collect(n) AS nodes${index} }`;

// Where another writer has joined two parts already, its edge serves.
const createEdges = (kind: EdgeKind, index: number, withOptional: boolean): string => `CALL (nodes) {
  ${eachRowOf(`edges[${index}]`)}, nodes[toInteger(${cell(-2)})] AS a, nodes[toInteger(${cell(-1)})] AS b
  ${kind === CONTAINMENT ? "WHERE NOT a IN [(b)<-[:AGGREGATES]-(parent) | parent]" : ""}
  CREATE (a)-[:${kind.type} ${propertyMap({ ...kind, fields: fieldsOf(kind, withOptional) }, cell)}]->(b) }`;

// Planning this takes 0.4 s. So one plan serves every project, with the labels as parameters, and is kept as the
// database grows: it has no choice that statistics could improve.
const queryFor = (withOptional: boolean): string => `CYPHER replan=skip
  WITH [element IN reverse($batch.existing) | head(COLLECT { MATCH (n) WHERE elementId(n) = element RETURN n })] AS existing
  WHERE none(n IN existing WHERE n IS NULL)
  ${NODE_KINDS.map((kind, index) => createNodes(kind, index, withOptional)).join("\n")}
  WITH existing, ${NODE_KINDS.map((_, index) => `nodes${index}`).join(" + ")} AS created
  WITH created, created + existing AS nodes
  ${EDGE_KINDS.map((kind, index) => createEdges(kind, index, withOptional)).join("\n")}
  RETURN CASE WHEN $returnsIds THEN [n IN created | [n.stable_id, elementId(n)]] ELSE [] END AS ids`;

// Most models set no optional field, and a column of nulls still costs Neo4j time in each row.
const QUERIES = { lean: queryFor(false), full: queryFor(true) };

/** Creates states, actions and control nodes under their parts, and edges of any kind. */
export function createRecords(
  target: Target,
  graph: Graph<WantedNode, WantedEdge>,
  elementOf: ElementOf,
): Promise<unknown> {
  const size = graph.nodes.length + graph.edges.length;
  if (size === 0) return Promise.resolve();
  return size <= ROWS_A_QUERY ? send(target, toCreateBatch(graph, elementOf)) : createInSteps(target, graph, elementOf);
}

/** For a part that is too large for one query. */
async function createInSteps(
  target: Target,
  graph: Graph<WantedNode, WantedEdge>,
  elementOf: ElementOf,
): Promise<void> {
  const created = new Map<string, string>();
  for (const nodes of batches(graph.nodes, ROWS_A_QUERY)) {
    for (const [id, element] of await send(target, toCreateBatch({ nodes, edges: [] }, elementOf), true))
      created.set(id, element);
  }
  for (const edges of batches(graph.edges, ROWS_A_QUERY)) {
    await send(
      target,
      toCreateBatch({ nodes: [], edges }, (id) => created.get(id) ?? elementOf(id)),
    );
  }
}

async function send(
  { run, project }: Target,
  batch: CreateBatch,
  returnsIds = false,
): Promise<[id: string, element: string][]> {
  const labels = Object.fromEntries(
    (["Element", "State", "Action"] as const).map((label) => [label, labelName(label, project)]),
  );
  const [row] = await run<{ ids: [string, string][] }>(batch.withOptional ? QUERIES.full : QUERIES.lean, {
    batch,
    labels,
    returnsIds,
  });
  if (!row) throw new Unavailable("Another writer removed an element while it was being written to.");
  return row.ids;
}

function toCreateBatch({ nodes, edges }: Graph<WantedNode, WantedEdge>, elementOf: ElementOf): CreateBatch {
  const nodesByKind = NODE_KINDS.map((kind) => nodes.filter((node) => node.kind === kind));
  const positions = new Map<string, number>();
  for (const ofKind of nodesByKind) for (const { id } of ofKind) positions.set(id, positions.size);
  const existing: string[] = [];
  function positionOf(id: string): number {
    let position = positions.get(id);
    if (position === undefined) {
      position = -existing.push(elementOf(id));
      positions.set(id, position);
    }
    return position;
  }
  const withOptional = nodes.some(hasOptional) || edges.some(hasOptional);
  return {
    withOptional,
    nodes: nodesByKind.map((ofKind) => toTable(ofKind, withOptional, (node) => positionOf(node.owner as string))),
    edges: EDGE_KINDS.map((kind) =>
      toTable(
        edges.filter((edge) => edge.kind === kind),
        withOptional,
        (edge) => positionOf(edge.source),
        (edge) => positionOf(edge.target),
      ),
    ),
    existing,
  };
}

function hasOptional({ kind: { fields, requiredFields = fields.length }, row }: WantedNode | WantedEdge): boolean {
  return row.some((value, index) => value !== null && index >= requiredFields && index < fields.length);
}

function toTable<E extends WantedNode | WantedEdge>(
  elements: E[],
  withOptional: boolean,
  ...links: ((element: E) => number)[]
): Column[] {
  const fields = (elements[0] ? fieldsOf(elements[0].kind, withOptional) : []).map((_, index) =>
    elements.map(({ row }) => row[index] as Value),
  );
  return [...fields, ...links.map((link) => elements.map(link))].map(toColumn);
}
