import { groupBy, required } from "../records/collections.ts";
import { quote } from "../records/problem.ts";
import { labelText, OWN_LABEL, PART, PORT } from "../store/graph-kinds.ts";
import { anchorKey } from "../store/keys.ts";
import { isUpToDate, labelsOf } from "./diff-graph.ts";
import type { HeldNode, WantedNode } from "./graph-elements.ts";
import { cellsFrom, propertyMap, runBatched, type Target } from "./rows.ts";
import { updateNodes } from "./write-elements.ts";

// Each part and port has a `BehaviorAnchor` node of ours that points at its element. The anchor is unique within
// the project, so no two models can own one id. It also lets us find another writer's element by an index, and
// keep a seal for it, without putting anything on that element.

export interface Anchor {
  /** The element id of the `BehaviorAnchor`. */
  self: string;
  /** The element id of the part or port. Absent only where one that is to be removed is gone already. */
  element?: string;
  /** Made by this write, so that nothing hangs on it yet. */
  isNew: boolean;
}

/** An upload uses an id that belongs to another model of the project. */
export class IdConflict extends Error {}

const HELD = "{element: elementId(n), labels: labels(n), properties: properties(n)}";

/** Claims the ids for the model, and finds, creates or updates the wanted nodes. `leaving` ids are only found. */
export async function settleAnchors(
  target: Target,
  model: string,
  wanted: ReadonlyMap<string, WantedNode>,
  leaving: readonly string[],
): Promise<Map<string, Anchor>> {
  const { run, project } = target;
  const claims = await runBatched<[id: string, model: string, self: string, held: HeldNode | null]>(
    run,
    `MERGE (anchor:BehaviorAnchor {key: row[1]}) ON CREATE SET anchor.model = $model
     RETURN collect([row[0], anchor.model, elementId(anchor), head([(anchor)-[:BEHAVIOR_OF]->(n) | ${HELD}])]) AS found`,
    // In one order for all writers, so that two which claim the same ids do not deadlock.
    [...wanted.keys(), ...leaving].sort().map((id) => [id, anchorKey(project, id)]),
    { model },
  );
  const anchors = new Map<string, Anchor>();
  const held = new Map<string, HeldNode>();
  for (const [id, owner, self, node] of claims) {
    if (owner !== model) {
      throw new IdConflict(
        `The id ${quote(id)} belongs to the model ${quote(owner)} of this project. Upload under that name, or delete that model first.`,
      );
    }
    anchors.set(id, { self, element: node?.element, isNew: false });
    if (node) held.set(id, node);
  }

  const unlinked = [...anchors.keys()].filter((id) => !held.has(id));
  for (const [id, node] of await findExisting(target, unlinked)) {
    held.set(id, node);
    required(anchors, id).element = node.element;
  }
  await runBatched(
    run,
    `MATCH (anchor) WHERE elementId(anchor) = row[0] MATCH (n) WHERE elementId(n) = row[1]
     CREATE (anchor)-[:BEHAVIOR_OF]->(n)`,
    unlinked.map((id) => required(anchors, id)).flatMap(({ self, element }) => (element ? [[self, element]] : [])),
  );
  const missing = [...wanted.values()].filter((node) => !held.has(node.id));
  for (const [kind, nodes] of groupBy(missing, (node) => node.kind)) {
    const created = await runBatched<[id: string, element: string]>(
      run,
      `MATCH (anchor) WHERE elementId(anchor) = row[0]
       CREATE (anchor)-[:BEHAVIOR_OF]->(n:$($labels) ${propertyMap(kind, cellsFrom(1))}) RETURN collect([row[1], elementId(n)]) AS found`,
      nodes.map((node) => [required(anchors, node.id).self, ...node.row]),
      { labels: labelsOf(kind, project) },
    );
    for (const [id, element] of created) Object.assign(required(anchors, id), { element, isNew: true });
  }

  const outdated = [...held].flatMap(([id, found]): [WantedNode, HeldNode][] => {
    const node = wanted.get(id);
    return node && found.labels.includes(OWN_LABEL) && !isUpToDate(node, found, project) ? [[node, found]] : [];
  });
  await updateNodes(target, outdated);
  return anchors;
}

/** Other writers' elements with these ids. We keep no index on their label, so this is one scan of the project. */
async function findExisting({ run, project }: Target, ids: readonly string[]): Promise<[string, HeldNode][]> {
  if (ids.length === 0) return [];
  const rows = await run<{ id: string; held: HeldNode }>(
    `MATCH (n:${labelText("Element", project)}) WHERE n.stable_id IN $ids RETURN n.stable_id AS id, ${HELD} AS held`,
    { ids },
  );
  return rows.map(({ id, held }) => [id, held]);
}

export async function writeSeals({ run }: Target, seals: readonly [Anchor, string | null][]): Promise<void> {
  const rows = seals.map(([anchor, seal]) => [anchor.self, seal]);
  await runBatched(
    run,
    "MATCH (anchor) WHERE elementId(anchor) = row[0] AND coalesce(anchor.seal, '') <> coalesce(row[1], '') SET anchor.seal = row[1]",
    rows,
  );
}

/**
 * Gives up these ids, once our edges at them are gone. A node that we made is deleted, unless another writer has
 * linked to it or written on it: then it stays, and is theirs.
 */
export async function releaseAnchors({ run, project }: Target, anchors: readonly Anchor[]): Promise<void> {
  const selves = anchors.map((anchor) => anchor.self);
  await runBatched(run, "MATCH (anchor) WHERE elementId(anchor) = row DETACH DELETE anchor", selves);
  await runBatched(
    run,
    // Removing the label also takes the node's lock, so nobody links to it between the check and the delete.
    `MATCH (n) WHERE elementId(n) = row AND $own IN labels(n) REMOVE n:${OWN_LABEL}
     WITH n WHERE COUNT { (n)--() } = 0
       AND all(label IN labels(n) WHERE label IN $labels) AND all(key IN keys(n) WHERE key IN $fields)
     DELETE n`,
    anchors.flatMap((anchor) => anchor.element ?? []),
    { own: OWN_LABEL, labels: [...labelsOf(PART, project), ...labelsOf(PORT, project)], fields: PART.fields },
  );
}
