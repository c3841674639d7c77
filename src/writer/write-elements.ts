import { groupBy } from "../records/collections.ts";
import { CONTAINMENT, labelText, PART, PORT } from "../store/graph-kinds.ts";
import { labelsOf } from "./diff-graph.ts";
import type { HeldEdge, HeldNode, WantedEdge, WantedNode } from "./graph-elements.ts";
import { type ElementOf, expectAll, propertyMap, runBatched, type Target, toRow } from "./rows.ts";

export async function updateNodes({ run, project }: Target, pairs: readonly [WantedNode, HeldNode][]): Promise<void> {
  for (const [kind, group] of groupBy(pairs, ([node]) => node.kind)) {
    // An id can pass from a part to a port, or back.
    const former = kind === PART ? PORT : kind === PORT ? PART : undefined;
    const query = `MATCH (n) WHERE elementId(n) = row[0] SET n += ${propertyMap(kind, 1)}, n:$($labels)
                   ${former ? `REMOVE n:${labelText(former.label, project)}` : ""}`;
    await runBatched(run, query, group.map(withElement), { labels: labelsOf(kind, project) });
  }
}

function withElement([wanted, held]: [WantedNode, HeldNode] | [WantedEdge, HeldEdge]): unknown[] {
  return toRow(wanted, held.element);
}

/** Returns the names of those nodes that had a relationship besides the one from their owner. */
export function deleteNodes({ run }: Target, nodes: readonly HeldNode[]): Promise<string[]> {
  return runBatched(
    run,
    `MATCH (n) WHERE elementId(n) = row
     WITH n, n.name AS name, COUNT { (n)--() } AS links DETACH DELETE n
     WITH name WHERE links > 1 RETURN collect(toStringOrNull(name)) AS found`,
    nodes.map((node) => node.element),
  );
}

export async function createEdges({ run }: Target, edges: readonly WantedEdge[], elementOf: ElementOf): Promise<void> {
  const writes = [...groupBy(edges, (edge) => edge.kind)].map(async ([kind, group]) => {
    const counts = await runBatched<number>(
      run,
      `MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[1]
       ${kind === CONTAINMENT ? "WITH row, a, b WHERE NOT a IN [(b)<-[:AGGREGATES]-(parent) | parent]" : ""}
       CREATE (a)-[:${kind.type} ${propertyMap(kind, 2)}]->(b) RETURN [count(*)] AS found`,
      group.map((edge) => toRow(edge, elementOf(edge.source), elementOf(edge.target))),
    );
    // Where another writer has joined two parts already, its edge serves.
    if (kind === CONTAINMENT) return;
    expectAll(
      counts.reduce((sum, count) => sum + count, 0),
      group.length,
    );
  });
  await Promise.all(writes);
}

export async function updateEdges({ run }: Target, pairs: readonly [WantedEdge, HeldEdge][]): Promise<void> {
  for (const [kind, group] of groupBy(pairs, ([edge]) => edge.kind)) {
    const query = `MATCH ()-[r]->() WHERE elementId(r) = row[0] SET r += ${propertyMap(kind, 1)}`;
    await runBatched(run, query, group.map(withElement));
  }
}

export async function deleteEdges({ run }: Target, edges: readonly HeldEdge[]): Promise<void> {
  const elements = edges.map((edge) => edge.element);
  await runBatched(run, "MATCH ()-[r]->() WHERE elementId(r) = row DELETE r", elements);
}
