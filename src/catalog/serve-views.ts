import { required } from "../records/collections.ts";
import { quote } from "../records/problem.ts";
import type { ProjectId } from "../records/project-id.ts";
import { Refusal } from "../records/refusal.ts";
import type { FlowViewData, Provenance } from "../records/views.ts";
import type { Database } from "../store/database.ts";
import { type ForeignNode, findElement, partsWithForeignStates } from "../store/read-foreign-states.ts";
import { partsForActionView, shapeActionView } from "../views/action-view.ts";
import type { Found } from "../views/find-part.ts";
import { shapeStateView } from "../views/state-view.ts";
import { type Body, type BodyCache, jsonBody } from "./body-cache.ts";
import { descend, identify, readForeignMachine } from "./foreign-machines.ts";
import type { ReadRecords } from "./part-records.ts";
import type { Snapshot, Snapshots } from "./snapshots.ts";

/** What reading needs. None of it is state that matters: an instance that starts afresh gives the same answers. */
export interface Catalog {
  database: Database;
  snapshots: Snapshots;
  readRecords: ReadRecords;
  cached: BodyCache;
}

export interface ViewQuery {
  project: ProjectId;
  viewId: string;
  depth?: number;
  hideEffectOnly?: boolean;
}

const NO_REVISION: Provenance = { model: null, revision: null };

function provenanceOf({ name, revision }: Snapshot): Provenance {
  return { model: name, revision };
}

/** The outline's hash is in the key, because a database restored from a backup can give a number to other content. */
function cacheKey({ model, part, actionId }: Found<Snapshot>, ...options: unknown[]): string {
  return `${model.key} ${model.revision} ${model.outline} ${options.join(" ")} ${JSON.stringify([part.id, actionId])}`;
}

function unknown({ project, viewId }: ViewQuery, what: string): Refusal {
  const message = `The project ${quote(project)} has no ${what} ${quote(viewId)}. GET /systems-model/parts lists its parts.`;
  return new Refusal("not-found", message);
}

async function find({ snapshots }: Catalog, query: ViewQuery): Promise<Found<Snapshot> | undefined> {
  return snapshots.find(await snapshots.models(query.project), query.viewId);
}

async function findForeign({ database }: Catalog, query: ViewQuery): Promise<ForeignNode> {
  const element = await findElement(database.run, query.project, query.viewId);
  if (!element) throw unknown(query, "part");
  return element;
}

export async function serveStateView(catalog: Catalog, query: ViewQuery): Promise<Body> {
  const { project, depth = 0 } = query;
  const { run } = catalog.database;
  const found = await find(catalog, query);
  if (!found) {
    const top = await findForeign(catalog, query);
    const owners = new Map(
      [top, ...(await descend(run, project, top, "Part", depth))].map((node) => [node.element, node]),
    );
    const machines = [];
    for (const owner of owners.values()) machines.push(await readForeignMachine(run, project, owner));
    return jsonBody(shapeStateView(identify(top), NO_REVISION, machines));
  }
  if (found.actionId !== undefined) throw unknown(query, "part");

  const { model, part } = found;
  const parts = model.tree.below(part, depth);
  // Another writer's states have no revision that would tell when they change, so they are looked for every time.
  const stateless = parts.filter((each) => !each.has_states).map((each) => each.id);
  const hosts = stateless.length > 0 ? await partsWithForeignStates(run, project, stateless) : [];
  const build = async (): Promise<Body> => {
    const records = await catalog.readRecords(model, parts, "machine");
    for (const host of hosts) {
      const known = records.get(identify(host).id);
      if (known) Object.assign(known, await readForeignMachine(run, project, host));
    }
    const isAllForeign = hosts.length > 0 && stateless.length === parts.length;
    const machines = parts.map(({ id }) => required(records, id));
    return jsonBody(shapeStateView(part, isAllForeign ? NO_REVISION : provenanceOf(model), machines));
  };
  return hosts.length > 0 ? build() : catalog.cached(cacheKey(found, "state", depth), build);
}

export async function serveActionView(catalog: Catalog, query: ViewQuery): Promise<Body> {
  const { depth, hideEffectOnly = false } = query;
  const found = await find(catalog, query);
  if (!found) {
    const root = { ...identify(await findForeign(catalog, query)), type: "part" as const };
    const empty: FlowViewData = {
      root,
      ...NO_REVISION,
      actions: [],
      control_nodes: [],
      successions: [],
      item_flows: [],
    };
    return jsonBody(empty);
  }
  return catalog.cached(cacheKey(found, "action", depth, hideEffectOnly), async () => {
    const { model, part, actionId } = found;
    const request = { part, actionId, depth, hideEffectOnly };
    const records = await catalog.readRecords(model, partsForActionView(model.tree, request), "activity");
    const view = shapeActionView(model.tree, provenanceOf(model), records, request);
    if (!view) throw unknown(query, "part or action");
    return jsonBody(view);
  });
}
