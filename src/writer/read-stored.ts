import { ID_PREFIX_LENGTH, idPrefix } from "../model/ids.ts";
import { labelName, labelText, OWN_LABEL } from "../store/graph-kinds.ts";
import type { Graph, StoredEdge, StoredNode } from "./graph-elements.ts";
import { runBatched, type Target } from "./rows.ts";

/** A part, by the element ids of its node and of its ports'. */
export interface StoredPart {
  id: string;
  element: string;
  claims: string[];
}

export type StoredGraph = Graph<StoredNode, StoredEdge>;

// Ours are the nodes and edges whose id has the part's prefix, and any state or action with our label that hangs
// under this part alone.
const QUERY = `
  UNWIND $parts AS part
  MATCH (owner) WHERE elementId(owner) = part.element
  WITH part, COLLECT {
    UNWIND [(owner)-[:AGGREGATES]->(member) | member] AS n
    WITH DISTINCT n
    WHERE n.stable_id STARTS WITH part.prefix OR ($own IN labels(n) AND any(label IN labels(n) WHERE label IN $labels)
      AND COUNT { (n)<-[:AGGREGATES]-() } = 1)
    RETURN n
  } AS nodes
  WITH part, nodes, COLLECT {
    UNWIND nodes AS n MATCH (n)-[r]->() WHERE r.stable_id STARTS WITH part.prefix RETURN r
  } + COLLECT {
    UNWIND part.claims AS element MATCH (n) WHERE elementId(n) = element
    UNWIND [(n)-[link]-() WHERE link.stable_id STARTS WITH part.prefix | link] AS r
    RETURN DISTINCT r
  } AS edges
  RETURN part.id AS id,
    [n IN nodes | {element: elementId(n), labels: labels(n), properties: properties(n)}] AS nodes,
    [r IN edges | {element: elementId(r), type: type(r), source: elementId(startNode(r)),
                   target: elementId(endNode(r)), properties: properties(r)}] AS edges`;

/** What the graph holds of ours for each of these parts. */
export async function readStored(
  { run, project }: Target,
  parts: readonly StoredPart[],
): Promise<Map<string, StoredGraph>> {
  if (parts.length === 0) return new Map();
  const rows = await run<StoredGraph & { id: string }>(QUERY, {
    parts: parts.map((part) => ({ ...part, prefix: idPrefix(part.id) })),
    own: OWN_LABEL,
    labels: [labelName("State", project), labelName("Action", project)],
  });
  return new Map(
    rows.map(({ id, nodes, edges }) => [
      id,
      { nodes, edges: [...new Map(edges.map((edge) => [edge.element, edge])).values()] },
    ]),
  );
}

/**
 * Hangs back under their parts those of our nodes that somebody has cut loose. Only a scan of the project can find
 * them, so this is for parts that are known to have lost something.
 */
export async function reattachStrays({ run, project }: Target, parts: readonly StoredPart[]): Promise<void> {
  const owners = Object.fromEntries(parts.map((part) => [idPrefix(part.id), part.element]));
  const strays = await run<{ pair: [owner: string, node: string] }>(
    `MATCH (n:${labelText("Element", project)})
     WITH n, $owners[left(coalesce(toStringOrNull(n.stable_id), ""), ${ID_PREFIX_LENGTH})] AS owner
     WHERE owner IS NOT NULL AND NOT owner IN [(n)<-[:AGGREGATES]-(parent) | elementId(parent)]
     RETURN [owner, elementId(n)] AS pair`,
    { owners },
  );
  await runBatched(
    run,
    "MATCH (owner) WHERE elementId(owner) = row[0] MATCH (n) WHERE elementId(n) = row[1] CREATE (owner)-[:AGGREGATES]->(n)",
    strays.map((stray) => stray.pair),
  );
}
