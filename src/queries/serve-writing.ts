import { OUTPUT_TYPES } from "../formats/format.ts";
import { RequestError } from "../model/request-error.ts";
import { askOnce, lookUp, pinned } from "./ask-thread.ts";
import type { Body } from "./body-cache.ts";
import type { Queries } from "./questions.ts";
import type { WritingQuery } from "./write-part.ts";

/** A stored part in another tool's format. It is written from the revision's bundle, and not from a view. */
export async function serveWriting(
  queries: Queries,
  query: WritingQuery & { compare?: number },
  clientGone: () => AbortSignal,
): Promise<Body> {
  const { format, depth, compare } = query;
  if (compare !== undefined)
    throw new RequestError("bad-request", `The format ${format} cannot mark changes. Leave out \`compare\`.`);
  const { stored, partId } = await lookUp(queries, "part", query);
  const body = await askOnce(queries, stored, "writing", { ...pinned(stored, partId), format, depth }, clientGone);
  return { ...body, contentType: `${OUTPUT_TYPES[format]}; charset=utf-8` };
}
