import { batches } from "../model/collections.ts";
import type { RunQuery } from "../store/database.ts";
import type { GraphKind } from "../store/graph-kinds.ts";
import type { ProjectId } from "../store/project-id.ts";

/** Where a write goes: one transaction, one project. */
export interface Target {
  run: RunQuery;
  project: ProjectId;
}

export const ROWS_A_QUERY = 5000;

/** Runs `query` over `rows` in batches, and gathers the lists that it returns as `found`. */
export async function runBatched<Found>(
  run: RunQuery,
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

/** The Cypher map of a kind's properties. `cell` gives the expression for the field at that place of a row. */
export function propertyMap({ fields, derived = {}, casts = {} }: GraphKind, cell: (index: number) => string): string {
  const value = (field: string): string => `${casts[field] ?? ""}(${cell(fields.indexOf(field))})`;
  const entries = [
    ...fields.map((field) => `${field}: ${value(field)}`),
    ...Object.entries(derived).map(([name, how]) => `${name}: ${"copy" in how ? value(how.copy) : how.constant}`),
  ];
  return `{${entries.join(", ")}}`;
}

/** The cells of a `row` in which `lead` other values stand before the fields. */
export function cellsFrom(lead: number): (index: number) => string {
  return (index) => `row[${lead + index}]`;
}
