import { type Finding, SEVERITIES } from "../checks/finding.ts";
import type { LaidOutFormat, PictureLimits, SequenceFormat } from "../render/picture-formats.ts";
import { writeSequence } from "../render/write-sequence.ts";
import type { ReplayRequest } from "../statechart/replay.ts";
import type { Database } from "../store/database.ts";
import type { ProjectId } from "../store/project-id.ts";
import type { Run } from "../system/running/run.ts";
import { type SimulationRequest, simulate } from "../system/running/simulate.ts";
import { verdictOn } from "../system/scenarios/list-scenarios.ts";
import type { ExploreLimits } from "../system/search/limits.ts";
import type { ReachRequest } from "../system/search/reach.ts";
import { reach } from "../system/search/reach.ts";
import type { Body, BodyCache } from "./body-cache.ts";
import { type ChangesQuery, revisionChanges } from "./changes.ts";
import { findStoredPart, type PartQuery } from "./find-stored-part.ts";
import { type FindingsQuery, findingsAcrossParts, findingsByPart } from "./findings.ts";
import { LOOKUPS, type LookupName } from "./lookups.ts";
import { loadScopeModel, openSystem } from "./open-system.ts";
import { type CountedPaging, countedPage } from "./pages.ts";
import { replayPart } from "./replay.ts";
import { storedDiff, storedTable } from "./review.ts";
import { scenariosOf, sequenceViewOf } from "./scenarios.ts";
import type { WritingQuery } from "./serve-writing.ts";
import type { Snapshots } from "./snapshots.ts";
import { storedViewText } from "./stored-view.ts";
import { type StreamPaging, streamedPage } from "./streamed-page.ts";
import { writePart } from "./write-part.ts";

/** What answering from the database needs. None of it is state that matters: a new one gives the same answers. */
export interface QueryContext {
  database: Database;
  snapshots: Snapshots;
}

/** The questions whose cost the user decides. Each is asked with plain data, and answered with a response's text. */
export const QUESTIONS = {
  view: storedViewText,
  table: storedTable,
  diff: storedDiff,

  async lookup(
    context: QueryContext,
    { name, query }: { project: ProjectId; name: LookupName; query: unknown },
  ): Promise<string> {
    return JSON.stringify(await LOOKUPS[name](context, query as never));
  },

  /** `across` is the answer to `acrossParts`. */
  async findings(context: QueryContext, query: FindingsQuery & { across: Uint8Array }): Promise<string> {
    const found = await findStoredPart(context, query);
    const across = JSON.parse(new TextDecoder().decode(query.across));
    const rankOf = query.order === "severity" ? ({ severity }: Finding) => SEVERITIES.indexOf(severity) : undefined;
    return JSON.stringify(
      await streamedPage("findings", query, (first) => findingsByPart(found, across, first), rankOf),
    );
  },

  async acrossParts(context: QueryContext, query: PartQuery & { limits: ExploreLimits }): Promise<string> {
    return JSON.stringify(await findingsAcrossParts(await findStoredPart(context, query), query.limits));
  },

  async simulate(context: QueryContext, query: PartQuery & { run: SimulationRequest }): Promise<string> {
    return JSON.stringify(simulate(await openSystem(await findStoredPart(context, query)), query.run));
  },

  async reach(
    context: QueryContext,
    query: PartQuery & { request: ReachRequest; limits: ExploreLimits },
  ): Promise<string> {
    const found = await findStoredPart(context, query);
    return JSON.stringify(reach(await loadScopeModel(found), found.part, query.request, query.limits));
  },

  async scenarios(context: QueryContext, query: PartQuery & CountedPaging): Promise<string> {
    const scenarios = await scenariosOf(await findStoredPart(context, query));
    return JSON.stringify(
      await countedPage("scenarios", query, async (most) => scenarios.slice(0, most).map(verdictOn)),
    );
  },

  async sequenceView(
    context: QueryContext,
    query: PartQuery & { subject: string | Run; format: SequenceFormat; pictureLimits: PictureLimits },
  ): Promise<string> {
    const view = await sequenceViewOf(await findStoredPart(context, query), query.subject);
    return writeSequence(view, query.format, query.pictureLimits);
  },

  async writing(context: QueryContext, query: WritingQuery): Promise<string> {
    return (await writePart(await findStoredPart(context, query), query.format, query.depth)).text;
  },

  async replay(context: QueryContext, query: PartQuery & { request: ReplayRequest }): Promise<string> {
    return JSON.stringify(await replayPart(await findStoredPart(context, query), query.request));
  },

  async changes(context: QueryContext, query: ChangesQuery & StreamPaging): Promise<string> {
    return JSON.stringify(await streamedPage("changes", query, (first) => revisionChanges(context, query, first)));
  },
};

export type QuestionName = keyof typeof QUESTIONS;
export type Question<Name extends QuestionName> = Parameters<(typeof QUESTIONS)[Name]>[1];

/** What the thread that serves HTTP answers with. Each `signal` stops the work. */
export interface Queries extends QueryContext {
  bodies: BodyCache;
  pictureLimits: PictureLimits;
  /** In one action view. */
  mostArrows: number;
  exploreLimits: ExploreLimits;
  /** Has a worker thread answer. */
  ask<Name extends QuestionName>(name: Name, question: Question<Name>, signal?: AbortSignal): Promise<Body>;
  /** Has a worker thread lay out a view, which is given as JSON. */
  layOut(json: string, format: LaidOutFormat, asker: { project: ProjectId; signal: AbortSignal }): Promise<string>;
}
