import { groupBy } from "../model/collections.ts";
import { labelText, PART, PORT } from "../store/graph-kinds.ts";
import { labelsOf } from "./diff-graph.ts";
import type { StoredEdge, StoredNode, WantedEdge, WantedNode } from "./graph-elements.ts";
import { cellsFrom, propertyMap, runBatched, type Target } from "./rows.ts";

export async function updateNodes({ run, project }: Target, pairs: readonly [WantedNode, StoredNode][]): Promise<void> {
  for (const [kind, group] of groupBy(pairs, ([node]) => node.kind)) {
    // An id can pass from a part to a port, or back.
    const former = kind === PART ? PORT : kind === PORT ? PART : undefined;
    const query = `MATCH (n) WHERE elementId(n) = row[0] SET n += ${propertyMap(kind, cellsFrom(1))}, n:$($labels)
                   ${former ? `REMOVE n:${labelText(former.label, project)}` : ""}`;
    await runBatched(run, query, group.map(withElement), { labels: labelsOf(kind, project) });
  }
}

function withElement([wanted, stored]: [WantedNode, StoredNode] | [WantedEdge, StoredEdge]): unknown[] {
  return [stored.element, ...wanted.row];
}

/** Returns the names of those nodes that had a relationship besides the one from their owner. */
export function deleteNodes({ run }: Target, nodes: readonly StoredNode[]): Promise<string[]> {
  return runBatched(
    run,
    `MATCH (n) WHERE elementId(n) = row
     WITH n, n.name AS name, COUNT { (n)--() } AS links DETACH DELETE n
     WITH name WHERE links > 1 RETURN collect(toStringOrNull(name)) AS found`,
    nodes.map((node) => node.element),
  );
}

export async function updateEdges({ run }: Target, pairs: readonly [WantedEdge, StoredEdge][]): Promise<void> {
  for (const [kind, group] of groupBy(pairs, ([edge]) => edge.kind)) {
    const query = `MATCH ()-[r]->() WHERE elementId(r) = row[0] SET r += ${propertyMap(kind, cellsFrom(1))}`;
    await runBatched(run, query, group.map(withElement));
  }
}

export async function deleteEdges({ run }: Target, edges: readonly StoredEdge[]): Promise<void> {
  const elements = edges.map((edge) => edge.element);
  await runBatched(run, "MATCH ()-[r]->() WHERE elementId(r) = row DELETE r", elements);
}
