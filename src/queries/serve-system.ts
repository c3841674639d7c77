import { PICTURE_TYPES } from "../render/picture-formats.ts";
import type { ReachRequest } from "../system/search/reach.ts";
import { askOnce, lookUp, pinned } from "./ask-thread.ts";
import type { Body } from "./body-cache.ts";
import type { PartQuery } from "./find-stored-part.ts";
import type { FindingsQuery } from "./findings.ts";
import type { CountedPaging } from "./pages.ts";
import type { Queries, RunViewQuery } from "./questions.ts";

// Questions about parts that run together. A worker thread answers each, and the answer is kept for the revision.

type ClientGone = () => AbortSignal;

/** The query with its revision settled, and with what a search of its part has found. */
async function searched<Query extends PartQuery>(queries: Queries, query: Query, clientGone: ClientGone) {
  const { stored, partId, scopeId } = await lookUp(queries, "scope", query);
  // All parts that exchange items share one exploration.
  const scope = { ...pinned(stored, scopeId), limits: queries.exploreLimits };
  const { bytes: across } = await askOnce(queries, stored, "acrossParts", scope, clientGone);
  return { ...query, ...pinned(stored, partId), across };
}

export async function serveFindings(queries: Queries, query: FindingsQuery, clientGone: ClientGone): Promise<Body> {
  return queries.ask("findings", await searched(queries, query, clientGone), clientGone());
}

export async function serveRules(
  queries: Queries,
  query: PartQuery & CountedPaging,
  clientGone: ClientGone,
): Promise<Body> {
  return queries.ask("rules", await searched(queries, query, clientGone), clientGone());
}

export async function serveReach(
  queries: Queries,
  query: PartQuery,
  request: ReachRequest,
  clientGone: ClientGone,
): Promise<Body> {
  const { stored, partId } = await lookUp(queries, "part", query);
  const question = { ...pinned(stored, partId), request, limits: queries.exploreLimits };
  return askOnce(queries, stored, "reach", question, clientGone);
}

export async function serveScenarios(
  queries: Queries,
  query: PartQuery & CountedPaging,
  clientGone: ClientGone,
): Promise<Body> {
  const { stored, partId } = await lookUp(queries, "part", query);
  return askOnce(queries, stored, "scenarios", { ...query, ...pinned(stored, partId) }, clientGone);
}

export async function serveRunView(
  queries: Queries,
  query: PartQuery & RunViewQuery,
  clientGone: ClientGone,
): Promise<Body> {
  const { stored, partId } = await lookUp(queries, "part", query);
  const { exploreLimits: limits, pictureLimits } = queries;
  const question = { ...query, ...pinned(stored, partId), limits, pictureLimits };
  const body = await askOnce(queries, stored, "runView", question, clientGone);
  return query.format === "json" ? body : { ...body, contentType: `${PICTURE_TYPES[query.format]}; charset=utf-8` };
}
