import { batches } from "../records/collections.ts";
import type { ProjectId } from "../records/project-id.ts";
import type { Run } from "../store/database.ts";
import type { GraphKind } from "../store/graph-kinds.ts";
import { Unavailable } from "../store/neo4j-errors.ts";
import type { WantedEdge, WantedNode } from "./graph-elements.ts";

/** Where a write goes: one transaction, one project. */
export interface Target {
  run: Run;
  project: ProjectId;
}

export type ElementOf = (id: string) => string;

export const ROWS_A_QUERY = 5000;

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

/**
 * `lead`, then the element's fields. Packing values is the larger part of a write's cost here, so a row is a list
 * and not a map, and leaves out derived columns and the usual values at its end.
 */
export function toRow({ kind, values }: WantedNode | WantedEdge, ...lead: unknown[]): unknown[] {
  let length = kind.columns.length - Object.keys(kind.derived ?? {}).length;
  while (values[length - 1] === (kind.usual?.[kind.columns[length - 1] as string] ?? null)) length--;
  for (let index = 0; index < length; index++) lead.push(values[index]);
  return lead;
}

/** The Cypher map of a kind's properties, from a `row` that has `lead` values before them. */
export function propertyMap({ columns, derived = {}, usual = {} }: GraphKind, lead = 0): string {
  const entries = columns.map((column) => {
    const how = derived[column] ?? { copy: column };
    const value = "copy" in how ? `row[${lead + columns.indexOf(how.copy)}]` : String(how.constant);
    if (column in usual) return `${column}: coalesce(${value}, ${JSON.stringify(usual[column])})`;
    // The driver sends every number as a float.
    return `${column}: ${column === "priority" ? `toInteger(${value})` : value}`;
  });
  return `{${entries.join(", ")}}`;
}

/** A `MATCH` that finds nothing writes nothing, in silence. That happens if another writer has just deleted the node. */
export function expectAll(written: number, wanted: number): void {
  if (written !== wanted) throw new Unavailable("Another writer removed an element while it was being written to.");
}
