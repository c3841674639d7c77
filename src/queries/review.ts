import { compareModels } from "../review/diff/compare-models.ts";
import { writeDiff } from "../review/diff/write-diff.ts";
import type { DiffFormat, TableFormat, TableKind } from "../review/formats.ts";
import { openReview, type ReviewedModel } from "../review/open-review.ts";
import { tableOf } from "../review/tables/make-table.ts";
import { writeTable } from "../review/tables/write-table.ts";
import type { ExploreLimits } from "../system/search/limits.ts";
import type { ChangesQuery } from "./changes.ts";
import { revisionsCompared } from "./changes.ts";
import { findStoredPart, type PartQuery } from "./find-stored-part.ts";
import type { OpenModel } from "./open-model.ts";
import { loadSystemModel } from "./open-system.ts";
import type { QueryContext } from "./questions.ts";

export interface TableQuery extends PartQuery {
  kind: TableKind;
  format: TableFormat;
  /** By default, all levels. */
  depth?: number;
}

export interface DiffQuery extends Pick<ChangesQuery, "project" | "name" | "from" | "to"> {
  format: DiffFormat;
}

/** Loads the types of `part` and of those around and below it. */
async function loadReview(
  model: OpenModel,
  limits: ExploreLimits,
  part = model.tree.outline.parts[0],
): Promise<ReviewedModel> {
  const { typeOf } = await loadSystemModel({ model, part });
  return openReview({ name: model.name, outline: model.tree.outline, typeOf }, { limits });
}

export async function storedTable(
  context: QueryContext,
  query: TableQuery & { limits: ExploreLimits },
): Promise<string> {
  const { kind, format, depth, limits } = query;
  const { model, part } = await findStoredPart(context, query);
  // Items and requirements lead to parts anywhere in the model.
  const scope = kind === "items" || kind === "requirements" ? undefined : part;
  return writeTable(tableOf(await loadReview(model, limits, scope), kind, part, depth), format);
}

export async function storedDiff(context: QueryContext, query: DiffQuery & { limits: ExploreLimits }): Promise<string> {
  const { snapshots } = context;
  const { before, after } = await revisionsCompared(context, query);
  const old = before && (await loadReview(await snapshots.open(before), query.limits));
  return writeDiff(compareModels(old, await loadReview(await snapshots.open(after), query.limits)), query.format);
}
