import type { ModelRevision } from "../store/models.ts";
import type { Body } from "./body-cache.ts";
import type { PartQuery } from "./find-stored-part.ts";
import { LOOKUPS, type LookupName } from "./lookups.ts";
import { unlessLarge } from "./part-trees.ts";
import type { Queries, Question, QuestionName } from "./questions.ts";
import { revisionKey } from "./snapshots.ts";

/** Names the revision by its number, so that a thread which looks it up later finds the same one. */
export function pinned(stored: ModelRevision, viewId: string): PartQuery {
  return { project: stored.project, viewId, revision: stored.revision };
}

/** Has a worker thread answer, and keeps the answer for the revision. */
export function askOnce<Name extends QuestionName>(
  queries: Queries,
  stored: ModelRevision,
  name: Name,
  question: Question<Name>,
  clientGone: () => AbortSignal,
): Promise<Body> {
  const key = JSON.stringify([revisionKey(stored), name, question]);
  return queries.bodies.share(key, clientGone, (signal) => queries.ask(name, question, signal));
}

type Lookup<Name extends LookupName> = (typeof LOOKUPS)[Name];

/**
 * Looks up on this thread, or has a worker thread do it where a model has too many parts. That goes on if the client
 * leaves, since ending the thread would lose the outlines that it has parsed.
 */
export async function lookUp<Name extends LookupName>(
  queries: Queries,
  name: Name,
  query: Parameters<Lookup<Name>>[1],
): Promise<Awaited<ReturnType<Lookup<Name>>>> {
  const found = await unlessLarge<unknown>(LOOKUPS[name](queries, query as never));
  const question = { project: query.project, name, query };
  return found ?? JSON.parse((await queries.ask("lookup", question)).bytes.toString());
}
