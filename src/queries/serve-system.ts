import { PICTURE_TYPES } from "../render/picture-formats.ts";
import { closedScope } from "../system/closed-scope.ts";
import type { ReachRequest } from "../system/search/reach.ts";
import { askOnce, pinned } from "./ask-once.ts";
import type { Body } from "./body-cache.ts";
import { findStoredPart, type PartQuery } from "./find-stored-part.ts";
import type { FindingsQuery } from "./findings.ts";
import type { CountedPaging } from "./pages.ts";
import type { Queries, Question } from "./questions.ts";

// Questions about parts that run together. A worker thread answers each, and the answer is kept for the revision.

type ClientGone = () => AbortSignal;

export async function serveFindings(queries: Queries, query: FindingsQuery, clientGone: ClientGone): Promise<Body> {
  const { model, part } = await findStoredPart(queries, query);
  // All parts that exchange items share one exploration.
  const scope = { ...pinned(model, closedScope(model.tree, part).id), limits: queries.exploreLimits };
  const { bytes: across } = await askOnce(queries, model, "acrossParts", scope, clientGone);
  return queries.ask("findings", { ...query, ...pinned(model, part.id), across }, clientGone());
}

export async function serveReach(
  queries: Queries,
  query: PartQuery,
  request: ReachRequest,
  clientGone: ClientGone,
): Promise<Body> {
  const { model, part } = await findStoredPart(queries, query);
  const question = { ...pinned(model, part.id), request, limits: queries.exploreLimits };
  return askOnce(queries, model, "reach", question, clientGone);
}

export async function serveScenarios(
  queries: Queries,
  query: PartQuery & CountedPaging,
  clientGone: ClientGone,
): Promise<Body> {
  const { model, part } = await findStoredPart(queries, query);
  return askOnce(queries, model, "scenarios", { ...query, ...pinned(model, part.id) }, clientGone);
}

export async function serveSequenceView(
  queries: Queries,
  query: Omit<Question<"sequenceView">, "pictureLimits">,
  clientGone: ClientGone,
): Promise<Body> {
  const { model, part } = await findStoredPart(queries, query);
  const question = { ...query, ...pinned(model, part.id), pictureLimits: queries.pictureLimits };
  const body = await askOnce(queries, model, "sequenceView", question, clientGone);
  return query.format === "json" ? body : { ...body, contentType: `${PICTURE_TYPES[query.format]}; charset=utf-8` };
}
