import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import { batches, required } from "../model/collections.ts";
import { type Aspect, type BehaviorRecords, noRecords } from "../records/behavior-records.ts";
import { type LoadTypes, type PartOutline, partFingerprint, RECORDS_A_BATCH } from "../records/outline.ts";
import type { Database } from "../store/database.ts";
import { fromRows } from "../store/graph-kinds.ts";
import type { ModelRevision } from "../store/models.ts";
import { Unavailable } from "../store/neo4j-errors.ts";
import type { ProjectId } from "../store/project-id.ts";
import { readParts, type SealedRead } from "../store/read-parts.ts";
import { matchesSeal } from "../store/seal.ts";
import type { PartTree } from "../views/part-tree.ts";
import { walkVariables } from "../walker/walk-data.ts";
import { walkPart } from "../walker/walk-part.ts";
import { storedWalker, type WalkParts } from "../walker/walk-stored.ts";
import { walkType } from "../walker/walk-type.ts";
import { gather } from "./gather.ts";
import { SmallTypes } from "./small-types.ts";

export type ReadRecords = (
  model: { stored: ModelRevision; tree: PartTree; loadTypes: LoadTypes },
  parts: readonly PartOutline[],
  aspect: Aspect,
) => Promise<Map<string, BehaviorRecords>>;

/**
 * Returns a function that gives parts' records exactly as a revision has them, without taking any lock. It reads
 * the graph and verifies each part. One that is being rewritten, or has drifted, is walked from the stored bundle.
 * So is a small part that is asked for alone, since Neo4j and its driver would take longer over it.
 */
export function recordReader(database: Database, log: Logger, onFallback: (parts: number) => void): ReadRecords {
  type Reads = Map<string, SealedRead>;
  const readers = new LRUCache<string, (partIds: readonly string[]) => Promise<Reads>>({ max: 1000 });
  const smallTypes = new SmallTypes(database.run);

  function readGraph(project: ProjectId, parts: readonly PartOutline[], aspect: Aspect): Promise<Reads> {
    const key = `${project} ${aspect}`;
    const read = readers.get(key) ?? gather((ids: string[]) => readParts(database.runAnywhere, project, ids, aspect));
    readers.set(key, read);
    return read(parts.map((part) => part.id)).catch((thrown): Reads => {
      if (thrown instanceof Unavailable) throw thrown;
      // Neo4j can fail a read that meets a node half deleted. That is one more way of being torn.
      log.warn({ err: thrown, project_id: project }, "the graph could not be read, so the stored bundle serves");
      return new Map();
    });
  }

  return async ({ stored: { project, key, isCurrent }, tree, loadTypes }, parts, aspect) => {
    const records = new Map(parts.map((part) => [part.id, noRecords()]));
    const filled = parts.filter((part) => (aspect === "machine" ? part.has_states : part.has_actions || part.flows));
    const only = filled.length === 1 ? filled[0] : undefined;
    const type = only && (await smallTypes.get(key, tree.outline, only.type_hash));
    if (only && type) records.set(only.id, walkPart(only, walkType(type, aspect)));

    let walk: WalkParts | undefined;
    for (const batch of batches(type ? [] : filled, RECORDS_A_BATCH, (part) => part.size)) {
      const reads = isCurrent ? await readGraph(project, batch, aspect) : undefined;
      const unverified = batch.filter((part) => {
        const read = reads?.get(part.id);
        if (read) records.set(part.id, fromRows(read.rows, part.id));
        return !read || !matchesSeal(read.seal, partFingerprint(tree.outline, part), read.rows, aspect);
      });
      if (unverified.length === 0) continue;
      if (isCurrent) onFallback(unverified.length);
      walk ??= storedWalker(loadTypes);
      for (const [part, walked] of await walk(unverified)) records.set(part.id, walked);
    }
    await addVariables(records, parts, loadTypes);
    return records;
  };
}

/** The graph does not hold variables, so they come from the stored bundle. */
async function addVariables(
  records: ReadonlyMap<string, BehaviorRecords>,
  parts: readonly PartOutline[],
  loadTypes: LoadTypes,
): Promise<void> {
  const lacking = parts.filter(({ id, variables }) => variables && !required(records, id).variables);
  for (const batch of batches(lacking, RECORDS_A_BATCH, (part) => 1 + part.size)) {
    const types = await loadTypes(batch.map((part) => part.type_hash));
    for (const part of batch)
      required(records, part.id).variables = walkVariables(part, required(types, part.type_hash).variables ?? []);
  }
}
