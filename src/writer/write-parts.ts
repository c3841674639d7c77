import type { PartChange } from "../records/changed-parts.ts";
import { required } from "../records/collections.ts";
import { anchorIds } from "../records/outline.ts";
import { CONTAINMENT } from "../store/graph-kinds.ts";
import type { Anchor } from "./anchors.ts";
import { createRecords } from "./create-records.ts";
import { diffEdges, diffNodes } from "./diff-graph.ts";
import type { Graph, WantedEdge, WantedNode } from "./graph-elements.ts";
import { type HeldGraph, type HeldPart, readHeld, reattachStrays } from "./read-held.ts";
import type { Target } from "./rows.ts";
import { deleteEdges, deleteNodes, updateEdges, updateNodes } from "./write-elements.ts";

export interface PartsWrite extends Target {
  anchors: ReadonlyMap<string, Anchor>;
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
  const held = await readParts(write, changes);
  const elements = new Map<string, string>();
  const findElement = (id: string): string | undefined => elements.get(id) ?? write.anchors.get(id)?.element;

  const nodes = diffNodes(
    wanted.nodes,
    held.flatMap((graph) => graph.nodes),
    write.project,
  );
  for (const [node, found] of [...nodes.keep, ...nodes.update]) elements.set(node.id, found.element);
  const edges = diffEdges(
    wanted.edges,
    held.flatMap((graph) => graph.edges),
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

function recordCount({ nodes, edges }: HeldGraph): number {
  return nodes.length + edges.filter((edge) => edge.type !== CONTAINMENT.type).length;
}

/** What the graph holds of these parts. A part that is new in the graph is not read. */
async function readParts(write: PartsWrite, changes: readonly PartChange[]): Promise<HeldGraph[]> {
  const parts = changes.flatMap(({ id, before, after }): (HeldPart & { expected: number })[] => {
    const { element, isNew } = required(write.anchors, id);
    if (!element || (isNew && !before)) return [];
    const ids = new Set([before, after].flatMap((part) => (part ? anchorIds(part) : [])));
    const anchors = [...ids].flatMap((anchorId) => write.anchors.get(anchorId)?.element ?? []);
    return [{ id, element, anchors, expected: before?.size ?? 0 }];
  });
  const held = await readHeld(write, parts);
  const damaged = parts.filter(({ id, expected }) => {
    const graph = held.get(id);
    return !graph || recordCount(graph) < expected || hasLooseEnd(graph);
  });
  if (damaged.length > 0) {
    await reattachStrays(write, damaged);
    for (const [id, graph] of await readHeld(write, damaged)) held.set(id, graph);
  }
  return [...held.values()];
}

/** An edge between states or actions leads to a node that does not hang under the part. */
function hasLooseEnd({ nodes, edges }: HeldGraph): boolean {
  const elements = new Set(nodes.map((node) => node.element));
  return edges.some((edge) => elements.has(edge.source) && !elements.has(edge.target));
}
