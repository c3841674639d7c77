import { computed, signal } from "@preact/signals";
import { read } from "../api/client.ts";
import type { Part, Table } from "../api/shapes.ts";
import { hasManyParts, view } from "./diagram.ts";
import { load } from "./load.ts";
import { place } from "./place.ts";
import { project } from "./project.ts";
import { shown } from "./shown.ts";

export const TABLES = {
  transitions: "Transitions",
  matrix: "States by events",
  variables: "Variables",
  items: "Items",
  requirements: "Requirements",
  faults: "Faults",
} as const;
export type TableKind = keyof typeof TABLES;

export const tableKind = computed((): TableKind => {
  const chosen = place.value.table ?? "";
  return Object.hasOwn(TABLES, chosen) ? (chosen as TableKind) : "transitions";
});

/** Only rows that hold this text are shown and saved. */
export const tableFilter = signal("");

/** Asks for the table of the part and all below it. */
export const tableQuery = computed(() => {
  if (!shown.value || view.value !== "tables") return undefined;
  const { part, revision } = shown.value;
  return { project_id: project.value, view_id: part.id, revision, kind: tableKind.value };
});

/** Parts share few events, so one matrix of several would be nearly empty. Each machine gets its own. */
function machinesIn(part: Part): Part[] {
  const below = hasManyParts(part) ? [] : (shown.value?.tree.below(part) ?? []);
  // A part that only the compared revision has is in the tree too.
  return [part, ...below].filter(({ has_states, id }) => has_states && !shown.value?.removed.has(id));
}

export const tables = load(
  () => {
    const query = tableQuery.value;
    if (!query || !shown.value) return undefined;
    if (query.kind !== "matrix") return [query];
    return machinesIn(shown.value.part).map(({ id }) => ({ ...query, view_id: id, depth: 0 }));
  },
  (queries, signal) => Promise.all(queries.map((query) => read<Table>("/table", query, { signal }))),
);
