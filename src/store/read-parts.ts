import { idPrefix } from "../model/ids.ts";
import { ASPECTS, type Aspect } from "../records/behavior-records.ts";
import type { RunQuery } from "./database.ts";
import { labelName, RECORD_KINDS, type Rows, type StoredKind } from "./graph-kinds.ts";
import { claimKey } from "./keys.ts";
import type { ProjectId } from "./project-id.ts";

/** What the graph showed of a part. It may be torn or have drifted: check it against its seal. */
export interface SealedRead {
  seal: unknown;
  rows: Partial<Rows>;
}

// Neo4j reads all of an element's properties at once faster than it reads them one by one.
function listOf(kind: StoredKind): string {
  const fields = kind.fields.map((field) => `n.${field}`).join(", ");
  const isOurs = "n.stable_id STARTS WITH part.prefix";
  if ("type" in kind) {
    return `COLLECT { UNWIND members AS a MATCH (a)-[edge:${kind.type}]->(b)
                      WITH a, b, properties(edge) AS n WHERE ${isOurs}
                      RETURN [${fields}, a.stable_id, b.stable_id] }`;
  }
  const nodes = `[n IN members WHERE $labels.${kind.label} IN labels(n) AND ${kind.filter ?? "true"} | properties(n)]`;
  return `[n IN ${nodes} WHERE ${isOurs} | [${fields}]]`;
}

// No project's label stands in the text, so one plan serves every project and none can start from a label scan.
function queryFor(aspect: Aspect): string {
  // An activity's edges also start at ports, whose labels may be another writer's.
  const isMember = aspect === "machine" ? "$labels.State IN labels(member)" : "true";
  return `
    UNWIND $parts AS part
    MATCH (claim:BehaviorAnchor {key: part.key})-[:BEHAVIOR_OF]->(owner) USING INDEX claim:BehaviorAnchor(key)
    WITH part, claim, [(owner)-[:AGGREGATES]->(member) WHERE ${isMember} | member] AS members
    RETURN part.id AS id, claim.seal AS seal,
           {${ASPECTS[aspect].map((name) => `${name}: ${listOf(RECORD_KINDS[name])}`).join(",\n")}} AS rows`;
}

const QUERIES = { machine: queryFor("machine"), activity: queryFor("activity") };

/** One aspect of these parts, by part id. A part that the graph lacks is left out. */
export async function readParts(
  run: RunQuery,
  project: ProjectId,
  partIds: readonly string[],
  aspect: Aspect,
): Promise<Map<string, SealedRead>> {
  const found = await run<{ id: string; seal: unknown; rows: Partial<Rows> }>(QUERIES[aspect], {
    parts: partIds.map((id) => ({ id, key: claimKey(project, id), prefix: idPrefix(id) })),
    labels: { State: labelName("State", project), Action: labelName("Action", project) },
  });
  return new Map(found.map((read) => [read.id, read]));
}
