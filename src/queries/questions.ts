import { type Finding, SEVERITIES } from "../checks/finding.ts";
import { required } from "../model/collections.ts";
import type { RunViewKind } from "../records/views.ts";
import type { LaidOutFormat, PictureLimits, RunViewFormat } from "../render/picture-formats.ts";
import { writeRunView } from "../render/write-run-view.ts";
import type { ProjectId } from "../store/project-id.ts";
import { isRuleSubject, type RunSubject, runViewOf, scenariosOf } from "../system/run-views.ts";
import { type ReplayRequest, replay } from "../system/running/replay.ts";
import { type SimulationRequest, simulate } from "../system/running/simulate.ts";
import { verdictOn } from "../system/scenarios/list-scenarios.ts";
import type { ExploreLimits } from "../system/search/limits.ts";
import type { ReachRequest } from "../system/search/reach.ts";
import { reach } from "../system/search/reach.ts";
import type { Body, BodyCache } from "./body-cache.ts";
import { type ChangesQuery, revisionChanges } from "./changes.ts";
import { findStoredPart, loadStoredPart, loadStoredScope, type PartQuery } from "./find-stored-part.ts";
import { type AcrossParts, type FindingsQuery, findingsByPart, searchAcrossParts } from "./findings.ts";
import { LOOKUPS, type LookupName } from "./lookups.ts";
import { type CountedPaging, countedPage } from "./pages.ts";
import { storedDiff, storedTable } from "./review.ts";
import { rulesWithin } from "./rules.ts";
import type { QueryContext } from "./snapshots.ts";
import { storedViewText } from "./stored-view.ts";
import { type StreamPaging, streamedPage } from "./streamed-page.ts";
import type { WritingQuery } from "./write-part.ts";
import { writePart } from "./write-part.ts";

export interface RunViewQuery {
  kind: RunViewKind;
  subject: RunSubject;
  format: RunViewFormat;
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
    const across = readAcross(query.across).findings;
    const rankOf = query.order === "severity" ? ({ severity }: Finding) => SEVERITIES.indexOf(severity) : undefined;
    return JSON.stringify(
      await streamedPage("findings", query, (first) => findingsByPart(found, across, first), rankOf),
    );
  },

  async rules(context: QueryContext, query: PartQuery & CountedPaging & { across: Uint8Array }): Promise<string> {
    const rules = rulesWithin(await findStoredPart(context, query), readAcross(query.across).rules);
    return JSON.stringify(await countedPage("rules", query, async (most) => rules.slice(0, most)));
  },

  async acrossParts(context: QueryContext, query: PartQuery & { limits: ExploreLimits }): Promise<string> {
    return JSON.stringify(searchAcrossParts(await loadStoredScope(context, query), query.limits));
  },

  async simulate(context: QueryContext, query: PartQuery & { run: SimulationRequest }): Promise<string> {
    const { model, part } = await loadStoredPart(context, query);
    return JSON.stringify(simulate(model.system(part), query.run));
  },

  async reach(
    context: QueryContext,
    query: PartQuery & { request: ReachRequest; limits: ExploreLimits },
  ): Promise<string> {
    const { model, part } = await loadStoredScope(context, query);
    return JSON.stringify(reach(model, part, query.request, query.limits));
  },

  async scenarios(context: QueryContext, query: PartQuery & CountedPaging): Promise<string> {
    const scenarios = scenariosOf(await loadStoredPart(context, query));
    return JSON.stringify(
      await countedPage("scenarios", query, async (most) => scenarios.slice(0, most).map(verdictOn)),
    );
  },

  async runView(
    context: QueryContext,
    query: PartQuery & RunViewQuery & { limits: ExploreLimits; pictureLimits: PictureLimits },
  ): Promise<string> {
    const { kind, subject, format, limits, pictureLimits } = query;
    const { model, part } = await (isRuleSubject(subject) ? loadStoredScope : loadStoredPart)(context, query);
    return writeRunView(runViewOf(kind, { model: { ...model, limits }, part }, subject), format, pictureLimits);
  },

  async writing(context: QueryContext, query: WritingQuery): Promise<string> {
    return writePart(await loadStoredPart(context, query, query.depth), query.format, query.depth).text;
  },

  async replay(context: QueryContext, query: PartQuery & { request: ReplayRequest }): Promise<string> {
    const { model, part } = await findStoredPart(context, query);
    const type = required(await model.loadTypes([part.type_hash]), part.type_hash);
    return JSON.stringify(replay(type, query.request, part.values));
  },

  async changes(context: QueryContext, query: ChangesQuery & StreamPaging): Promise<string> {
    return JSON.stringify(await streamedPage("changes", query, (first) => revisionChanges(context, query, first)));
  },
};

function readAcross(answer: Uint8Array): AcrossParts {
  return JSON.parse(new TextDecoder().decode(answer));
}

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
