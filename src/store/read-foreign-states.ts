import type { RunQuery } from "./database.ts";
import { type ElementLabel, labelName, labelText, OWN_LABEL } from "./graph-kinds.ts";
import { claimKey } from "./keys.ts";
import type { ProjectId } from "./project-id.ts";

/** A node that another writer stored. Any property may be missing, or of any type. */
export interface ForeignNode {
  element: string;
  properties: Record<string, unknown>;
}

export interface ForeignChild extends ForeignNode {
  /** The node that aggregates this one. */
  parent: string;
  transitions: { target: string; properties: Record<string, unknown> }[];
}

const NODE = "elementId(n) AS element, properties(n) AS properties";

/** This scans the project's elements, unless their writer has an index: we put none on a shared label. */
export async function findElement(
  run: RunQuery,
  project: ProjectId,
  stableId: string,
): Promise<ForeignNode | undefined> {
  const query = `MATCH (n:${labelText("Element", project)} {stable_id: $stableId}) RETURN ${NODE} LIMIT 1`;
  return (await run<ForeignNode>(query, { stableId }))[0];
}

export async function hasElements(run: RunQuery, project: ProjectId): Promise<boolean> {
  return (await run(`MATCH (n:${labelText("Element", project)}) RETURN true AS found LIMIT 1`)).length > 0;
}

const IS_FOREIGN = `$label IN labels(child) AND NOT child:${OWN_LABEL}`;

/** Those of our parts under which another writer has hung a state. */
export function partsWithForeignStates(
  run: RunQuery,
  project: ProjectId,
  partIds: readonly string[],
): Promise<ForeignNode[]> {
  return run(
    `UNWIND $keys AS key
     MATCH (claim:BehaviorAnchor {key: key})-[:BEHAVIOR_OF]->(n) USING INDEX claim:BehaviorAnchor(key)
     WHERE EXISTS { (n)-[:AGGREGATES]->(child) WHERE ${IS_FOREIGN} }
     RETURN ${NODE}`,
    { keys: partIds.map((id) => claimKey(project, id)), label: labelName("State", project) },
  );
}

/** Other writers' nodes with this label that `parents` aggregate. */
export function foreignChildren(
  run: RunQuery,
  project: ProjectId,
  parents: readonly string[],
  label: ElementLabel,
): Promise<ForeignChild[]> {
  return run(
    `UNWIND $parents AS parent
     MATCH (n) WHERE elementId(n) = parent
     UNWIND [(n)-[:AGGREGATES]->(child) WHERE ${IS_FOREIGN} | child] AS child
     RETURN parent, elementId(child) AS element, properties(child) AS properties,
            [(child)-[t:TRANSITION]->(target) | {target: elementId(target), properties: properties(t)}] AS transitions`,
    { parents, label: labelName(label, project) },
  );
}
