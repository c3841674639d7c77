import { required } from "../model/collections.ts";
import type { FlowViewData, Provenance, StateViewData } from "../records/views.ts";
import { type ForeignNode, findElement } from "../store/read-foreign-states.ts";
import { partsForActionView, shapeActionView } from "../views/action-view.ts";
import type { View } from "../views/compare-views.ts";
import type { Found } from "../views/find-part.ts";
import { shapeStateView } from "../views/state-view.ts";
import { type Catalog, type PartQuery, unknown } from "./catalog.ts";
import { descend, identify, readForeignMachine } from "./foreign-machines.ts";
import type { Snapshot } from "./snapshots.ts";

export interface ViewQuery extends PartQuery {
  kind: "state" | "action";
  depth?: number;
  hideEffectOnly?: boolean;
}

const NO_REVISION: Provenance = { model: null, revision: null };

/** `hosts` are parts in the view that have no states of ours, and some of another writer's. */
export async function buildStateView(
  catalog: Catalog,
  { model, part, actionId }: Found<Snapshot>,
  { depth = 0 }: ViewQuery,
  hosts: readonly ForeignNode[] = [],
): Promise<StateViewData | undefined> {
  if (actionId !== undefined) return undefined;
  const parts = model.tree.below(part, depth);
  const records = await catalog.readRecords(model, parts, "machine");
  for (const host of hosts) {
    const known = records.get(identify(host).id);
    if (known) Object.assign(known, await readForeignMachine(catalog.database.run, model.project, host));
  }
  const isAllForeign = hosts.length > 0 && !parts.some((each) => each.has_states);
  const machines = parts.map(({ id }) => required(records, id));
  return shapeStateView(part, isAllForeign ? NO_REVISION : { model: model.name, revision: model.revision }, machines);
}

export async function buildActionView(
  catalog: Catalog,
  { model, part, actionId }: Found<Snapshot>,
  { depth, hideEffectOnly }: ViewQuery,
): Promise<FlowViewData | undefined> {
  const request = { part, actionId, depth, hideEffectOnly };
  const records = await catalog.readRecords(model, partsForActionView(model.tree, request), "activity");
  return shapeActionView(model.tree, { model: model.name, revision: model.revision }, records, request);
}

/** The view of an element that is in none of our models. */
export async function buildForeignView(catalog: Catalog, query: ViewQuery): Promise<View> {
  const { run } = catalog.database;
  const { project, viewId, kind, depth = 0 } = query;
  const top = await findElement(run, project, viewId);
  if (!top) throw await unknown(catalog, query);
  if (kind === "action") {
    return {
      root: { ...identify(top), type: "part" },
      ...NO_REVISION,
      actions: [],
      control_nodes: [],
      successions: [],
      item_flows: [],
    };
  }
  const owners = new Map(
    [top, ...(await descend(run, project, top, "Part", depth))].map((node) => [node.element, node]),
  );
  const machines = [];
  for (const owner of owners.values()) machines.push(await readForeignMachine(run, project, owner));
  return shapeStateView(identify(top), NO_REVISION, machines);
}
