import { required } from "../model/collections.ts";
import type { PartChange } from "../records/changed-parts.ts";
import { partAndPortIds } from "../records/outline.ts";
import { CONTAINMENT } from "../store/graph-kinds.ts";
import { createRecords } from "./create-records.ts";
import { diffEdges, diffNodes } from "./diff-graph.ts";
import type { Graph, WantedEdge, WantedNode } from "./graph-elements.ts";
import type { IdClaim } from "./id-claims.ts";
import { readStored, reattachStrays, type StoredGraph, type StoredPart } from "./read-stored.ts";
import type { Target } from "./rows.ts";
import { deleteEdges, deleteNodes, updateEdges, updateNodes } from "./write-elements.ts";

export interface PartsWrite extends Target {
  claims: ReadonlyMap<string, IdClaim>;
}

export interface PartsWritten {
  created: number;
  updated: number;
  deleted: number;
  /** The names of removed nodes to which another writer had linked. */
  unlinked: string[];
}

/** Makes the graph hold exactly `wanted` for the parts of `changes`, and nothing for those that are gone. */
export async function writeParts(
  write: PartsWrite,
  changes: readonly PartChange[],
  wanted: Graph<WantedNode, WantedEdge>,
): Promise<PartsWritten> {
  const stored = await readParts(write, changes);
  const elements = new Map<string, string>();
  const findElement = (id: string): string | undefined => elements.get(id) ?? write.claims.get(id)?.element;

  const nodes = diffNodes(
    wanted.nodes,
    stored.flatMap((graph) => graph.nodes),
    write.project,
  );
  for (const [node, found] of [...nodes.keep, ...nodes.update]) elements.set(node.id, found.element);
  const edges = diffEdges(
    wanted.edges,
    stored.flatMap((graph) => graph.edges),
    findElement,
  );

  // Our edges go first, so that whatever is still at a removed node is another writer's.
  await deleteEdges(write, edges.remove);
  const written: PartsWritten = {
    created: nodes.create.length + edges.create.filter((edge) => edge.kind !== CONTAINMENT).length,
    updated: nodes.update.length + edges.update.length,
    deleted: recordCount({ nodes: nodes.remove, edges: edges.remove }),
    unlinked: await deleteNodes(write, nodes.remove),
  };
  // With `await` in place of `then`, this frame would hold every record for as long as Neo4j is writing.
  return Promise.all([
    updateNodes(write, nodes.update),
    updateEdges(write, edges.update),
    createRecords(write, { nodes: nodes.create, edges: edges.create }, (id) => required({ get: findElement }, id)),
  ]).then(() => written);
}

export function recordCount({ nodes, edges }: StoredGraph): number {
  return nodes.length + edges.filter((edge) => edge.type !== CONTAINMENT.type).length;
}

/** What the graph holds of these parts. A part that is new in the graph is not read. */
export async function readParts(write: PartsWrite, changes: readonly PartChange[]): Promise<StoredGraph[]> {
  const parts = changes.flatMap(({ id, before, after }): (StoredPart & { expected: number })[] => {
    const { element, isNew } = required(write.claims, id);
    if (!element || (isNew && !before)) return [];
    const ids = new Set([before, after].flatMap((part) => (part ? partAndPortIds(part) : [])));
    const claims = [...ids].flatMap((id) => write.claims.get(id)?.element ?? []);
    return [{ id, element, claims, expected: before?.size ?? 0 }];
  });
  const stored = await readStored(write, parts);
  const damaged = parts.filter(({ id, expected }) => {
    const graph = stored.get(id);
    return !graph || recordCount(graph) < expected || hasLooseEnd(graph);
  });
  if (damaged.length > 0) {
    await reattachStrays(write, damaged);
    for (const [id, graph] of await readStored(write, damaged)) stored.set(id, graph);
  }
  return [...stored.values()];
}

/** An edge between states or actions leads to a node that does not hang under the part. */
function hasLooseEnd({ nodes, edges }: StoredGraph): boolean {
  const elements = new Set(nodes.map((node) => node.element));
  return edges.some((edge) => elements.has(edge.source) && !elements.has(edge.target));
}
