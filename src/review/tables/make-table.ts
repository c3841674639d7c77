import type { PartOutline } from "../../records/outline.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import type { TableKind } from "../formats.ts";
import { faultsTable } from "./faults-table.ts";
import { itemsTable } from "./items-table.ts";
import { matrixTable } from "./matrix-table.ts";
import { requirementsTable } from "./requirements-table.ts";
import type { Table } from "./table.ts";
import { transitionsTable } from "./transitions-table.ts";
import { variablesTable } from "./variables-table.ts";

const TABLES: Record<TableKind, (model: OpenedModel, parts: readonly PartOutline[]) => Table> = {
  transitions: transitionsTable,
  matrix: matrixTable,
  items: itemsTable,
  requirements: requirementsTable,
  variables: variablesTable,
  faults: faultsTable,
};

/** Of a part and those up to `depth` levels below it. */
export function tableOf(
  model: OpenedModel,
  kind: TableKind,
  part: PartOutline,
  depth = Number.POSITIVE_INFINITY,
): Table {
  return TABLES[kind](model, model.tree.below(part, depth));
}
