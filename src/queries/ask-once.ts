import type { ModelRevision } from "../store/models.ts";
import type { Body } from "./body-cache.ts";
import type { PartQuery } from "./find-stored-part.ts";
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
