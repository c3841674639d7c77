import { compareModels } from "../review/diff/compare-models.ts";
import { writeDiff } from "../review/diff/write-diff.ts";
import type { DiffFormat, TableFormat, TableKind } from "../review/formats.ts";
import { tableOf } from "../review/tables/make-table.ts";
import { writeTable } from "../review/tables/write-table.ts";
import type { ModelRevision } from "../store/models.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import type { ExploreLimits } from "../system/search/limits.ts";
import type { ChangesQuery } from "./changes.ts";
import { revisionsCompared } from "./changes.ts";
import { findStoredPart, type PartQuery } from "./find-stored-part.ts";
import type { QueryContext } from "./snapshots.ts";

export interface TableQuery extends PartQuery {
  kind: TableKind;
  format: TableFormat;
  /** By default, all levels. */
  depth?: number;
  /** Only rows that hold this text, in any letter case. */
  q?: string;
}

export interface DiffQuery extends Pick<ChangesQuery, "project" | "name" | "from" | "to"> {
  format: DiffFormat;
}

export async function storedTable(
  context: QueryContext,
  query: TableQuery & { limits: ExploreLimits },
): Promise<string> {
  const { kind, format, depth, q, limits } = query;
  const { model, part } = await findStoredPart(context, query);
  // The other tables lead to parts anywhere in the model.
  await model.load(kind === "transitions" || kind === "matrix" ? part : model.root);
  const table = tableOf({ ...model, limits }, kind, part, depth);
  const rows = q ? table.rows.filter((row) => row.join("\n").toLowerCase().includes(q.toLowerCase())) : table.rows;
  return writeTable({ ...table, rows }, format);
}

export async function storedDiff(context: QueryContext, query: DiffQuery & { limits: ExploreLimits }): Promise<string> {
  async function openWhole(revision: ModelRevision): Promise<OpenedModel> {
    const model = await context.snapshots.open(revision);
    await model.load(model.root);
    return { ...model, limits: query.limits };
  }
  const { before, after } = await revisionsCompared(context, query);
  const text = writeDiff(compareModels(before && (await openWhole(before)), await openWhole(after)), query.format);
  const from = before ? `revision ${before.revision}` : "no model";
  const compared = `From ${from} to revision ${after.revision}, in the project \`${query.project}\`.`;
  if (query.format === "json") return text;
  // Markdown starts with its heading, and text ends with its summary.
  return query.format === "text" ? `${compared}\n\n${text}` : text.replace("\n", `\n\n${compared}\n`);
}
