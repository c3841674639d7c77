import { setImmediate as nextTurn } from "node:timers/promises";
import { batches, required } from "../model/collections.ts";
import { type Diagnostic, quote, warning } from "../model/diagnostic.ts";
import type { BehaviorRecords } from "../records/behavior-records.ts";
import type { Changes } from "../records/change.ts";
import { changedParts, type PartChange, weightOf } from "../records/changed-parts.ts";
import {
  type Outline,
  type PartOutline,
  partAndPortIds,
  partFingerprint,
  RECORDS_A_BATCH,
  recordsIn,
} from "../records/outline.ts";
import { toRows } from "../store/graph-kinds.ts";
import { sealOf } from "../store/seal.ts";
import { addPart, type Graph, partAndPortNodes, type WantedEdge, type WantedNode } from "./graph-elements.ts";
import { claimIds, releaseIds, writeSeals } from "./id-claims.ts";
import type { Target } from "./rows.ts";
import { type PartsWritten, writeParts } from "./write-parts.ts";

export interface ModelWrite extends Target {
  model: string;
  /** What the graph was last given. Absent for a new model. */
  before?: Outline;
  /** Absent to delete the model. */
  after?: Outline;
  /** Compare every part with the graph, and not only those whose fingerprint has changed. */
  force: boolean;
  /** If the project has no element, other writers' parts are not looked for. */
  isProjectEmpty?: Promise<boolean>;
  /** Asked only for the parts that are written, a batch at a time, so that a large model is never in memory whole. */
  recordsOf(parts: PartOutline[]): Promise<Iterable<[PartOutline, BehaviorRecords]>>;
}

/** With several batches under way, the next are walked and packed while Neo4j writes one. */
const BATCHES_AT_ONCE = 5;

const LONGEST_TURN_MS = 2;
let turnEnds = 0;
let nextTurnBegun: Promise<void> | undefined;

/**
 * All jobs share a thread, and each of a short job's statements would wait for a long job's batches. So would the
 * answers to the long job's own, and Neo4j would be idle meanwhile.
 */
async function letOthersRun(): Promise<void> {
  if (performance.now() < turnEnds) return;
  nextTurnBegun ??= nextTurn().then(() => {
    nextTurnBegun = undefined;
    turnEnds = performance.now() + LONGEST_TURN_MS;
  });
  await nextTurnBegun;
}

/** Writes the difference between two outlines of a model. The caller owns the transaction and the model's lock. */
export async function writeModel(write: ModelWrite): Promise<{ changes: Changes; diagnostics: Diagnostic[] }> {
  const { before, after } = write;
  const changes = changedParts(before, after, write.force);
  const wanted = nodesNeeded(changes, after);
  const leaving = changes
    .flatMap((change) => (change.before ? partAndPortIds(change.before) : []))
    .filter((id) => !wanted.has(id));
  // A part that is gone is settled like any other, so that states which have lost it can be found and removed.
  for (const { before: part, after: stays } of changes) {
    if (part && !stays && !wanted.has(part.id)) wanted.set(part.id, partAndPortNodes(part)[0] as WantedNode);
  }
  const onlyLeaving = leaving.filter((id) => !wanted.has(id));
  const settling = claimIds(write, write.model, wanted, onlyLeaving, write.isProjectEmpty);

  const seals = new Map<string, string>();
  async function writeBatch(batch: PartChange[]): Promise<PartsWritten> {
    const graph: Graph<WantedNode, WantedEdge> = { nodes: [], edges: [] };
    for (const [part, records] of await write.recordsOf(batch.flatMap((change) => change.after ?? []))) {
      await letOthersRun();
      const rows = toRows(records);
      addPart(graph, part, rows);
      seals.set(part.id, sealOf(partFingerprint(after as Outline, part), rows));
    }
    return writeParts({ ...write, claims: await settling }, batch, graph);
  }

  const results: PartsWritten[] = [];
  const pending = batches(changes, RECORDS_A_BATCH, weightOf);
  const lane = async (): Promise<void> => {
    for (const batch of pending) results.push(await writeBatch(batch));
  };
  const [claims] = await Promise.all([settling, ...Array.from({ length: BATCHES_AT_ONCE }, lane)]);
  await writeSeals(
    write,
    changes.map(({ id }) => [required(claims, id), seals.get(id) ?? null]),
  );
  await releaseIds(
    write,
    leaving.map((id) => required(claims, id)),
  );

  const sum = (key: "created" | "updated" | "deleted"): number => results.reduce((total, part) => total + part[key], 0);
  const created = sum("created");
  const updated = sum("updated");
  const deleted = sum("deleted");
  const diagnostics = results.flatMap((result) => result.unlinked).map(unlinkedWarning);
  return {
    changes: { created, updated, deleted, unchanged: (after ? recordsIn(after) : 0) - created - updated },
    diagnostics,
  };
}

export function unlinkedWarning(name: string): Diagnostic {
  const message = `${quote(name)} was removed, and with it another writer's relationship to it.`;
  return warning("foreign-link-removed", [], message);
}

/** The nodes of the changed parts, and of the parts at the far ends of their edges. */
function nodesNeeded(changes: readonly PartChange[], after: Outline | undefined): Map<string, WantedNode> {
  const needed = new Set<string | null>();
  for (const { after: part } of changes) {
    if (!part) continue;
    needed.add(part.id).add(part.parent_id);
    for (const flow of part.flows ?? []) needed.add(flow.target_part_id);
  }
  const nodes = (after?.parts ?? []).filter((part) => needed.has(part.id)).flatMap(partAndPortNodes);
  return new Map(nodes.map((node) => [node.id, node]));
}
