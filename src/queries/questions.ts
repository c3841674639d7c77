import type { PictureLimits } from "../render/picture-formats.ts";
import type { ReplayRequest } from "../statechart/replay.ts";
import type { Database } from "../store/database.ts";
import type { Body, BodyCache } from "./body-cache.ts";
import { type ChangesQuery, revisionChanges } from "./changes.ts";
import { findStoredPart, type PartQuery } from "./find-stored-part.ts";
import { listFindings } from "./findings.ts";
import { type CountedPaging, countedPage } from "./pages.ts";
import { replayPart } from "./replay.ts";
import type { Snapshots } from "./snapshots.ts";
import { storedViewText } from "./stored-view.ts";

/** What answering from the database needs. None of it is state that matters: a new one gives the same answers. */
export interface QueryContext {
  database: Database;
  snapshots: Snapshots;
}

/** The questions whose cost the user decides. Each is asked with plain data, and answered with a response's text. */
export const QUESTIONS = {
  view: storedViewText,

  async findings(context: QueryContext, query: PartQuery & CountedPaging): Promise<string> {
    const found = await findStoredPart(context, query);
    return JSON.stringify(await countedPage("findings", query, (most) => listFindings(found, most)));
  },

  async replay(context: QueryContext, query: PartQuery & { request: ReplayRequest }): Promise<string> {
    return JSON.stringify(await replayPart(await findStoredPart(context, query), query.request));
  },

  async changes(context: QueryContext, query: ChangesQuery & CountedPaging): Promise<string> {
    return JSON.stringify(await countedPage("changes", query, (most) => revisionChanges(context, query, most)));
  },
};

export type QuestionName = keyof typeof QUESTIONS;
export type Question<Name extends QuestionName> = Parameters<(typeof QUESTIONS)[Name]>[1];

/** What the thread that serves HTTP answers with. Each `signal` stops the work. */
export interface Queries extends QueryContext {
  cached: BodyCache;
  pictureLimits: PictureLimits;
  /** Has a worker thread answer. */
  ask<Name extends QuestionName>(name: Name, question: Question<Name>, signal: AbortSignal): Promise<Body>;
  /** Has a worker thread turn DOT into SVG. */
  layOut(dot: string, signal: AbortSignal): Promise<string>;
}
