import { batches, groupBy } from "../records/collections.ts";
import type { ProjectId } from "../records/project-id.ts";
import type { Run } from "../store/database.ts";
import { CONTAINMENT, type GraphKind, labelText, type NodeKind, PART, PORT } from "../store/graph-kinds.ts";
import { Unavailable } from "../store/neo4j-errors.ts";
import { labelsOf } from "./diff-graph.ts";
import type { HeldEdge, HeldNode, WantedEdge, WantedNode } from "./graph-elements.ts";

/** Where a write goes: one transaction, one project. */
export interface Target {
  run: Run;
  project: ProjectId;
}

type ElementOf = (id: string) => string;

const ROWS_A_QUERY = 5000;

/** Runs `query` over `rows` in batches, and gathers the lists that it returns as `found`. */
export async function runBatched<Found>(
  run: Run,
  query: string,
  rows: readonly unknown[],
  parameters: Record<string, unknown> = {},
): Promise<Found[]> {
  const found: Found[][] = [];
  for (const batch of batches(rows, ROWS_A_QUERY)) {
    const [result] = await run<{ found: Found[] }>(`UNWIND $rows AS row ${query}`, { ...parameters, rows: batch });
    found.push(result?.found ?? []);
  }
  return found.flat();
}

/** Rows are lists, since a map would repeat its keys in each. Numbers arrive as floats, and ours are all whole. */
function propertyMap(kind: GraphKind): string {
  const value = (column: string, index: number): string =>
    column === "priority" ? `toInteger(row[${index}])` : `row[${index}]`;
  return `{${kind.columns.map((column, index) => `${column}: ${value(column, index)}`).join(", ")}}`;
}

function labels(kind: NodeKind, project: ProjectId): string {
  return labelsOf(kind, project)
    .map((label) => `:\`${label}\``)
    .join("");
}

/** A `MATCH` that finds nothing writes nothing, in silence. That happens if another writer has just deleted the node. */
function expectAll(written: number, wanted: number): void {
  if (written !== wanted) throw new Unavailable("Another writer removed an element while it was being written to.");
}

/** Returns each new node's stable id and element id. */
export async function createNodes(
  { run, project }: Target,
  nodes: readonly WantedNode[],
  elementOf: ElementOf,
): Promise<[id: string, element: string][]> {
  const writes = [...groupBy(nodes, (node) => node.kind)].map(([kind, group]) => {
    const node = `(n${labels(kind, project)} ${propertyMap(kind)})`;
    const create =
      kind === PART || kind === PORT
        ? `CREATE ${node}`
        : `MATCH (owner) WHERE elementId(owner) = row[-1] CREATE (owner)-[:AGGREGATES]->${node}`;
    const rows = group.map(({ values, owner }) => (owner === undefined ? values : [...values, elementOf(owner)]));
    return runBatched<[string, string]>(run, `${create} RETURN collect([row[0], elementId(n)]) AS found`, rows);
  });
  const created = (await Promise.all(writes)).flat();
  expectAll(created.length, nodes.length);
  return created;
}

export async function updateNodes({ run, project }: Target, pairs: readonly [WantedNode, HeldNode][]): Promise<void> {
  for (const [kind, group] of groupBy(pairs, ([node]) => node.kind)) {
    // An id can pass from a part to a port, or back.
    const former = kind === PART ? PORT : kind === PORT ? PART : undefined;
    const query = `MATCH (n) WHERE elementId(n) = row[-1] SET n += ${propertyMap(kind)}, n${labels(kind, project)}
                   ${former ? `REMOVE n:${labelText(former.label, project)}` : ""}`;
    await runBatched(run, query, group.map(withElement));
  }
}

function withElement([wanted, held]: [WantedNode, HeldNode] | [WantedEdge, HeldEdge]): unknown[] {
  return [...wanted.values, held.element];
}

/** Returns the names of those nodes that had a relationship besides the one from their owner. */
export function deleteNodes({ run }: Target, nodes: readonly HeldNode[]): Promise<string[]> {
  return runBatched(
    run,
    `MATCH (n) WHERE elementId(n) = row
     WITH n, n.name AS name, COUNT { (n)--() } AS links DETACH DELETE n
     WITH name WHERE links > 1 RETURN collect(toStringOrNull(name)) AS found`,
    nodes.map((node) => node.element),
  );
}

export async function createEdges({ run }: Target, edges: readonly WantedEdge[], elementOf: ElementOf): Promise<void> {
  const writes = [...groupBy(edges, (edge) => edge.kind)].map(async ([kind, group]) => {
    const counts = await runBatched<number>(
      run,
      `MATCH (a) WHERE elementId(a) = row[-2] MATCH (b) WHERE elementId(b) = row[-1]
       ${kind === CONTAINMENT ? "WITH row, a, b WHERE NOT a IN [(b)<-[:AGGREGATES]-(parent) | parent]" : ""}
       CREATE (a)-[:${kind.type} ${propertyMap(kind)}]->(b) RETURN [count(*)] AS found`,
      group.map(({ values, source, target }) => [...values, elementOf(source), elementOf(target)]),
    );
    // Where another writer has joined two parts already, its edge serves.
    if (kind === CONTAINMENT) return;
    expectAll(
      counts.reduce((sum, count) => sum + count, 0),
      group.length,
    );
  });
  await Promise.all(writes);
}

export async function updateEdges({ run }: Target, pairs: readonly [WantedEdge, HeldEdge][]): Promise<void> {
  for (const [kind, group] of groupBy(pairs, ([edge]) => edge.kind)) {
    const query = `MATCH ()-[r]->() WHERE elementId(r) = row[-1] SET r += ${propertyMap(kind)}`;
    await runBatched(run, query, group.map(withElement));
  }
}

export async function deleteEdges({ run }: Target, edges: readonly HeldEdge[]): Promise<void> {
  const elements = edges.map((edge) => edge.element);
  await runBatched(run, "MATCH ()-[r]->() WHERE elementId(r) = row DELETE r", elements);
}
