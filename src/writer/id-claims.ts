import { groupBy, required } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { labelText, OWN_LABEL, PART, PORT } from "../store/graph-kinds.ts";
import { claimKey } from "../store/keys.ts";
import { isUpToDate, labelsOf } from "./diff-graph.ts";
import type { StoredNode, WantedNode } from "./graph-elements.ts";
import { cellsFrom, propertyMap, runBatched, type Target } from "./rows.ts";
import { updateNodes } from "./write-elements.ts";

// Each part and port has a claim: a `BehaviorAnchor` node of ours that points at its element. A claim is unique within
// the project, so no two models can own one id. It also lets us find another writer's element by an index, and keep
// a seal for it, without putting anything on that element.

export interface IdClaim {
  /** The element id of the `BehaviorAnchor`. */
  self: string;
  /** The element id of the part or port. Absent only where one that is to be removed is gone already. */
  element?: string;
  /** Made by this write, so that nothing hangs on it yet. */
  isNew: boolean;
}

/** An upload uses an id that belongs to another model of the project. */
export class IdConflict extends Error {}

const STORED = "{element: elementId(n), labels: labels(n), properties: properties(n)}";

/** Claims the ids for the model, and finds, creates or updates the wanted nodes. `leaving` ids are only found. */
export async function claimIds(
  target: Target,
  model: string,
  wanted: ReadonlyMap<string, WantedNode>,
  leaving: readonly string[],
  isProjectEmpty?: Promise<boolean>,
): Promise<Map<string, IdClaim>> {
  const { run, project } = target;
  const rows = await runBatched<[id: string, model: string, self: string, stored: StoredNode | null]>(
    run,
    `MERGE (claim:BehaviorAnchor {key: row[1]}) ON CREATE SET claim.model = $model
     RETURN collect([row[0], claim.model, elementId(claim), head([(claim)-[:BEHAVIOR_OF]->(n) | ${STORED}])]) AS found`,
    // In one order for all writers, so that two which claim the same ids do not deadlock.
    [...wanted.keys(), ...leaving].sort().map((id) => [id, claimKey(project, id)]),
    { model },
  );
  const claims = new Map<string, IdClaim>();
  const stored = new Map<string, StoredNode>();
  for (const [id, owner, self, node] of rows) {
    if (owner !== model) {
      throw new IdConflict(
        `The id ${quote(id)} belongs to the model ${quote(owner)} of this project. Upload under that name, or delete that model first.`,
      );
    }
    claims.set(id, { self, element: node?.element, isNew: false });
    if (node) stored.set(id, node);
  }

  const unlinked = [...claims.keys()].filter((id) => !stored.has(id));
  for (const [id, node] of (await isProjectEmpty) ? [] : await findExisting(target, unlinked)) {
    stored.set(id, node);
    required(claims, id).element = node.element;
  }
  await runBatched(
    run,
    `MATCH (claim) WHERE elementId(claim) = row[0] MATCH (n) WHERE elementId(n) = row[1]
     CREATE (claim)-[:BEHAVIOR_OF]->(n)`,
    unlinked.map((id) => required(claims, id)).flatMap(({ self, element }) => (element ? [[self, element]] : [])),
  );
  const missing = [...wanted.values()].filter((node) => !stored.has(node.id));
  for (const [kind, nodes] of groupBy(missing, (node) => node.kind)) {
    const created = await runBatched<[id: string, element: string]>(
      run,
      `MATCH (claim) WHERE elementId(claim) = row[0]
       CREATE (claim)-[:BEHAVIOR_OF]->(n:$($labels) ${propertyMap(kind, cellsFrom(1))}) RETURN collect([row[1], elementId(n)]) AS found`,
      nodes.map((node) => [required(claims, node.id).self, ...node.row]),
      { labels: labelsOf(kind, project) },
    );
    for (const [id, element] of created) Object.assign(required(claims, id), { element, isNew: true });
  }

  const outdated = [...stored].flatMap(([id, found]): [WantedNode, StoredNode][] => {
    const node = wanted.get(id);
    return node && found.labels.includes(OWN_LABEL) && !isUpToDate(node, found, project) ? [[node, found]] : [];
  });
  await updateNodes(target, outdated);
  return claims;
}

/** Other writers' elements with these ids. We keep no index on their label, so this is one scan of the project. */
async function findExisting({ run, project }: Target, ids: readonly string[]): Promise<[string, StoredNode][]> {
  if (ids.length === 0) return [];
  const rows = await run<{ id: string; stored: StoredNode }>(
    `MATCH (n:${labelText("Element", project)}) WHERE n.stable_id IN $ids RETURN n.stable_id AS id, ${STORED} AS stored`,
    { ids },
  );
  return rows.map(({ id, stored }) => [id, stored]);
}

export async function writeSeals({ run }: Target, seals: readonly [IdClaim, string | null][]): Promise<void> {
  const rows = seals.map(([claim, seal]) => [claim.self, seal]);
  await runBatched(
    run,
    "MATCH (claim) WHERE elementId(claim) = row[0] AND coalesce(claim.seal, '') <> coalesce(row[1], '') SET claim.seal = row[1]",
    rows,
  );
}

/**
 * Gives up these ids, once our edges at them are gone. A node that we made is deleted, unless another writer has
 * linked to it or written on it: then it stays, and is theirs.
 */
export async function releaseIds({ run, project }: Target, claims: readonly IdClaim[]): Promise<void> {
  const selves = claims.map((claim) => claim.self);
  await runBatched(run, "MATCH (claim) WHERE elementId(claim) = row DETACH DELETE claim", selves);
  await runBatched(
    run,
    // Removing the label also takes the node's lock, so nobody links to it between the check and the delete.
    `MATCH (n) WHERE elementId(n) = row AND $own IN labels(n) REMOVE n:${OWN_LABEL}
     WITH n WHERE COUNT { (n)--() } = 0
       AND all(label IN labels(n) WHERE label IN $labels) AND all(key IN keys(n) WHERE key IN $fields)
     DELETE n`,
    claims.flatMap((claim) => claim.element ?? []),
    { own: OWN_LABEL, labels: [...labelsOf(PART, project), ...labelsOf(PORT, project)], fields: PART.fields },
  );
}
