import { ASPECTS, type Aspect, type BehaviorRecords, noRecords } from "../records/behavior-records.ts";
import { idPrefix } from "../records/ids.ts";
import type { ProjectId } from "../records/project-id.ts";
import type { Run } from "./database.ts";
import { labelName, RECORD_KINDS, type StoredKind, type Value } from "./graph-kinds.ts";
import { anchorKey } from "./keys.ts";

/** What the graph showed of a part. It may be torn or have drifted: check it against its seal. */
export interface SealedRead {
  seal: unknown;
  records: BehaviorRecords;
}

function listOf(kind: StoredKind): string {
  const fields = kind.fields.map((field) => `n.${field}`).join(", ");
  const isOurs = "n.stable_id STARTS WITH part.prefix";
  if ("type" in kind) {
    return `COLLECT { UNWIND members AS a MATCH (a)-[n:${kind.type}]->(b) WHERE ${isOurs}
                      RETURN [a.stable_id, b.stable_id, ${fields}] }`;
  }
  return `[n IN members WHERE $labels.${kind.label} IN labels(n) AND ${kind.filter ?? "true"} AND ${isOurs} | [${fields}]]`;
}

// No project's label stands in the text, so one plan serves every project and none can start from a label scan.
function queryFor(aspect: Aspect): string {
  return `
    UNWIND $parts AS part
    MATCH (anchor:BehaviorAnchor {key: part.key})-[:BEHAVIOR_OF]->(owner) USING INDEX anchor:BehaviorAnchor(key)
    WITH part, anchor, [(owner)-[:AGGREGATES]->(member) | member] AS members
    RETURN part.id AS id, anchor.seal AS seal,
           [${ASPECTS[aspect].map((name) => listOf(RECORD_KINDS[name])).join(",\n")}] AS lists`;
}

const QUERIES = { machine: queryFor("machine"), activity: queryFor("activity") };

/** One aspect of these parts, by part id. A part that the graph lacks is left out. */
export async function readParts(
  run: Run,
  project: ProjectId,
  partIds: readonly string[],
  aspect: Aspect,
): Promise<Map<string, SealedRead>> {
  const rows = await run<{ id: string; seal: unknown; lists: Value[][][] }>(QUERIES[aspect], {
    parts: partIds.map((id) => ({ id, key: anchorKey(project, id), prefix: idPrefix(id) })),
    labels: { State: labelName("State", project), Action: labelName("Action", project) },
  });
  return new Map(rows.map(({ id, seal, lists }) => [id, { seal, records: toRecords(id, aspect, lists) }]));
}

function toRecords(partId: string, aspect: Aspect, lists: Value[][][]): BehaviorRecords {
  const records = noRecords();
  for (const [index, name] of ASPECTS[aspect].entries()) {
    const kind = RECORD_KINDS[name];
    const keys = "type" in kind ? [...kind.ends, ...kind.fields] : kind.fields;
    for (const values of lists[index] ?? []) {
      const record: Record<string, unknown> = "type" in kind ? {} : { owner_stable_id: partId };
      for (const [column, key] of keys.entries()) record[key] = values[column];
      (records[name] as unknown[]).push(record);
    }
  }
  return records;
}
