import { batches, groupBy } from "../records/collections.ts";
import type { ProjectId } from "../records/project-id.ts";
import { type EdgeKind, type NodeKind, RECORD_KINDS } from "../store/graph-kinds.ts";
import { labelsOf } from "./diff-graph.ts";
import type { Graph, WantedEdge, WantedNode } from "./graph-elements.ts";
import { type ElementOf, expectAll, propertyMap, ROWS_A_QUERY, type Target, toRow } from "./rows.ts";
import { createEdges } from "./write-elements.ts";

// Looking up an edge's ends costs more than creating it. So a part's new nodes go in one bunch with the edges
// between them, which name their ends by position in the bunch. Only the remaining edges need a second query.

const NODE_KINDS: NodeKind[] = Object.values(RECORD_KINDS).filter((kind) => "label" in kind);
const EDGE_KINDS: EdgeKind[] = Object.values(RECORD_KINDS).filter((kind) => "type" in kind);

interface Bunch {
  owner: string;
  /** Rows, by the place of their kind in `NODE_KINDS` and `EDGE_KINDS`. */
  nodes: unknown[][][];
  edges: unknown[][][];
  size: number;
  /** An edge outside the bunch ends on one of its nodes. */
  returnsIds: boolean;
}

// Labels as parameters would save planning this for each project, but cost a fifth more on each node.
const queryFor = (project: ProjectId): string => `
  UNWIND $bunches AS bunch
  MATCH (owner) WHERE elementId(owner) = bunch.owner
  ${NODE_KINDS.map(
    (kind, index) => `CALL (bunch, owner) {
      UNWIND bunch.nodes[${index}] AS row
      CREATE (owner)-[:AGGREGATES]->(n:\`${labelsOf(kind, project).join("`:`")}\` ${propertyMap(kind)}) RETURN collect(n) AS nodes${index} }`,
  ).join("\n")}
  WITH bunch, ${NODE_KINDS.map((_, index) => `nodes${index}`).join(" + ")} AS nodes
  ${EDGE_KINDS.map(
    (kind, index) => `CALL (bunch, nodes) {
      UNWIND bunch.edges[${index}] AS row WITH row, nodes[toInteger(row[0])] AS a, nodes[toInteger(row[1])] AS b
      CREATE (a)-[:${kind.type} ${propertyMap(kind, 2)}]->(b) }`,
  ).join("\n")}
  RETURN collect(CASE WHEN bunch.returnsIds THEN [n IN nodes | [n.stable_id, elementId(n)]] ELSE [] END) AS ids`;

/** Creates states, actions and control nodes under their parts, and edges of any kind. */
export async function createRecords(
  target: Target,
  graph: Graph<WantedNode, WantedEdge>,
  elementOf: ElementOf,
): Promise<void> {
  const { bunches, remaining } = intoBunches(graph, elementOf);
  const created = new Map<string, string>();
  for (const batch of batches(bunches, 2 * ROWS_A_QUERY, (bunch) => bunch.size)) {
    const [row] = await target.run<{ ids: [id: string, element: string][][] }>(queryFor(target.project), {
      bunches: batch,
    });
    expectAll(row?.ids.length ?? 0, batch.length);
    for (const [id, element] of row?.ids.flat() ?? []) created.set(id, element);
  }
  await createEdges(target, remaining, (id) => created.get(id) ?? elementOf(id));
}

function intoBunches({ nodes, edges }: Graph<WantedNode, WantedEdge>, elementOf: ElementOf) {
  const bunches: Bunch[] = [];
  const places = new Map<string, { bunch: Bunch; position: number }>();
  for (const [owner, owned] of groupBy(nodes, (node) => node.owner as string)) {
    for (const members of batches(owned, ROWS_A_QUERY)) {
      const bunch: Bunch = {
        owner: elementOf(owner),
        nodes: [],
        edges: EDGE_KINDS.map(() => []),
        size: 0,
        returnsIds: false,
      };
      for (const kind of NODE_KINDS) {
        const ofKind = members.filter((node) => node.kind === kind);
        for (const node of ofKind) places.set(node.id, { bunch, position: bunch.size++ });
        bunch.nodes.push(ofKind.map((node) => toRow(node)));
      }
      bunches.push(bunch);
    }
  }

  const remaining = edges.filter((edge) => {
    const [source, target] = [places.get(edge.source), places.get(edge.target)];
    const rows = source?.bunch.edges[EDGE_KINDS.indexOf(edge.kind)];
    if (source && rows && source.bunch === target?.bunch && source.bunch.size < 2 * ROWS_A_QUERY) {
      rows.push(toRow(edge, source.position, target.position));
      source.bunch.size++;
      return false;
    }
    for (const end of [source, target]) if (end) end.bunch.returnsIds = true;
    return true;
  });
  return { bunches, remaining };
}
