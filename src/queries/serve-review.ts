import { DIFF_TYPES, TABLE_TYPES } from "../review/formats.ts";
import { askOnce, lookUp, pinned } from "./ask-thread.ts";
import type { Body } from "./body-cache.ts";
import { revisionsCompared } from "./changes.ts";
import type { Queries } from "./questions.ts";
import type { DiffQuery, TableQuery } from "./review.ts";

export async function serveTable(queries: Queries, query: TableQuery, clientGone: () => AbortSignal): Promise<Body> {
  const { stored, partId } = await lookUp(queries, "part", query);
  const question = { ...query, ...pinned(stored, partId), limits: queries.exploreLimits };
  const body = await askOnce(queries, stored, "table", question, clientGone);
  return { ...body, contentType: `${TABLE_TYPES[query.format]}; charset=utf-8` };
}

export async function serveDiff(queries: Queries, query: DiffQuery, clientGone: () => AbortSignal): Promise<Body> {
  const { before, after } = await revisionsCompared(queries, query);
  const question = { ...query, from: before?.revision ?? 0, to: after.revision, limits: queries.exploreLimits };
  const body = await askOnce(queries, after, "diff", question, clientGone);
  return { ...body, contentType: `${DIFF_TYPES[query.format]}; charset=utf-8` };
}
