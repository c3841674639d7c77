import { batches, required } from "../model/collections.ts";
import { type PartChange, weightOf } from "../records/changed-parts.ts";
import { type Outline, type PartOutline, partAndPortIds } from "../records/outline.ts";
import type { Removal } from "../store/models.ts";
import { partAndPortNodes, type WantedNode } from "./graph-elements.ts";
import { claimIds, releaseIds, writeSeals } from "./id-claims.ts";
import type { Target } from "./rows.ts";
import { deleteEdges, deleteNodes } from "./write-elements.ts";
import { readParts, recordCount } from "./write-parts.ts";

// Edits can grow a model past what Neo4j can delete in one transaction. So a large model is removed in stages: first
// every part's records, and then the parts and ports, at which other parts' edges may have ended.

export interface StageWrite extends Target {
  model: string;
  outline: Outline;
  /** The stage will be rolled back, so it must not leave a part half done. */
  isRehearsal: boolean;
}

const ELEMENTS_A_STAGE = 10_000;
/** A part is read whole in each of its stages, so a huge one gets no more than these. */
const STAGES_A_PART = 8;

const elementsOf = (part: PartOutline): number => weightOf({ id: part.id, before: part }) + (part.ports?.length ?? 0);
const sumOf = (parts: readonly PartOutline[]): number => parts.reduce((sum, part) => sum + elementsOf(part), 0);

export function needsStages(outline: Outline): boolean {
  return sumOf(outline.parts) > ELEMENTS_A_STAGE;
}

/** Removes what comes next, and says how far that has got. The caller owns the transaction and the model's lock. */
export async function removeStage(write: StageWrite, removal: Removal): Promise<Removal & { isDone: boolean }> {
  const { parts } = write.outline;
  const [next] = batches(parts.slice(removal.parts), ELEMENTS_A_STAGE, elementsOf);
  if (next) return { ...(await removeRecords(write, next, removal)), isDone: false };

  const all = parts.flatMap(partAndPortIds);
  const ids = all.slice(removal.ids, removal.ids + ELEMENTS_A_STAGE);
  await releaseIds(write, [...(await claimIds(write, write.model, new Map(), ids)).values()]);
  return { ...removal, ids: removal.ids + ids.length, isDone: removal.ids + ids.length === all.length };
}

async function removeRecords(write: StageWrite, parts: PartOutline[], removal: Removal): Promise<Removal> {
  // A part that somebody has deleted is made again, so that states which have lost it can be found.
  const owners = new Map(parts.map((part) => [part.id, partAndPortNodes(part)[0] as WantedNode]));
  const ports = parts.flatMap(partAndPortIds).filter((id) => !owners.has(id));
  const claims = await claimIds(write, write.model, owners, ports);
  const changes = parts.map((part): PartChange => ({ id: part.id, before: part }));
  const stored = await readParts({ ...write, claims }, changes);
  const allEdges = stored.flatMap((graph) => graph.edges);
  const allNodes = stored.flatMap((graph) => graph.nodes);

  const most = write.isRehearsal ? Infinity : Math.max(ELEMENTS_A_STAGE, Math.ceil(sumOf(parts) / STAGES_A_PART));
  // Our edges go first, so that whatever is still at a removed node is another writer's.
  const edges = allEdges.slice(0, most);
  const nodes = allNodes.slice(0, most - edges.length);
  await deleteEdges(write, edges);
  const unlinked = await deleteNodes(write, nodes);
  await writeSeals(
    write,
    parts.map(({ id }) => [required(claims, id), null]),
  );
  const isEmptied = edges.length === allEdges.length && nodes.length === allNodes.length;
  return {
    ...removal,
    parts: removal.parts + (isEmptied ? parts.length : 0),
    deleted: removal.deleted + recordCount({ nodes, edges }),
    unlinked: [...removal.unlinked, ...unlinked],
  };
}
