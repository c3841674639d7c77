import { ID_PREFIX_LENGTH, idPrefix } from "../model/ids.ts";
import type { View } from "../records/views.ts";
import type { PictureLimits } from "../render/picture-formats.ts";
import { writeView } from "../render/write-view.ts";
import { alignIds, movedIds } from "../review/diff/align-ids.ts";
import type { ModelRevision } from "../store/models.ts";
import type { ForeignNode } from "../store/read-foreign-states.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import { compareViews } from "../views/compare-views.ts";
import { type Found, findPart } from "../views/find-part.ts";
import { type MachineRecords, shapeStateView } from "../views/state-view.ts";
import { notFound, type PartQuery } from "./find-stored-part.ts";
import { descend, identify, readForeignMachine } from "./foreign-machines.ts";
import type { QueryContext } from "./snapshots.ts";
import { framingFor, NO_REVISION, type ViewOptions, viewOf } from "./view.ts";

/** What a view is made from. */
export interface ViewSources {
  /** Absent where `viewId` is in none of our models. */
  shown?: ModelRevision;
  /** The revision against which changes are marked. */
  compared?: ModelRevision;
  /** Other writers' elements: the one that `viewId` names, or the parts in the view that hold only their states. */
  foreign: ForeignNode[];
}

/** A view to be made, with its revisions settled. It is plain data, so that any thread can make it. */
export interface ViewPlan extends ViewOptions, PartQuery, ViewSources {
  pictureLimits: PictureLimits;
}

/** The text of a stored view. For a format that is laid out, that is the JSON from which it will be. */
export async function storedViewText(context: QueryContext, plan: ViewPlan): Promise<string> {
  const { view, tops } = plan.shown
    ? await ownView(context, plan, plan.shown)
    : { view: await foreignView(context, plan), tops: [] };
  if (!view) throw await notFound(context, plan, plan.kind === "action" ? "part or action" : "part");
  if (plan.format === "json") return JSON.stringify(view);
  return writeView(view, plan.format, plan.pictureLimits, framingFor(tops, plan));
}

/** `tops` has the view's part in each revision that it was made from. */
async function ownView(
  { snapshots, database }: QueryContext,
  plan: ViewPlan,
  shown: ModelRevision,
): Promise<{ view?: View; tops: Found<OpenedModel>[] }> {
  const { project, viewId, compared } = plan;
  const machines = new Map<string, MachineRecords>();
  for (const host of plan.foreign)
    machines.set(identify(host).id, await readForeignMachine(database.run, project, host));
  const tops: Found<OpenedModel>[] = [];
  async function viewIn(model: OpenedModel, id: string): Promise<View | undefined> {
    const found = findPart([model], id);
    if (found) tops.unshift(found);
    return found && viewOf(found, plan, machines);
  }

  const now = await snapshots.open(shown);
  if (!compared) return { view: await viewIn(now, viewId), tops };
  // Parts are matched as `diff` matches them, so that the marks and the list of changes agree.
  const old = await snapshots.open(compared);
  const moved = movedIds(old.tree, now.tree);
  if (moved.size > 0) await old.load(old.root);
  const id = presentId(findPart([now], viewId) ?? findPart([old], viewId), moved) ?? viewId;
  const after = await viewIn(now, id);
  const before = await viewIn(alignIds(old, now, moved), id);
  const view = (before || after) && {
    ...compareViews(before, after),
    revision: shown.revision,
    compared_with: compared.revision,
  };
  return { view, tops };
}

/** An action's id starts as its part's does. */
function presentId(found: Found<OpenedModel> | undefined, moved: ReadonlyMap<string, string>): string | undefined {
  if (!found) return undefined;
  const partId = moved.get(found.part.id) ?? found.part.id;
  return found.actionId === undefined ? partId : idPrefix(partId) + found.actionId.slice(ID_PREFIX_LENGTH);
}

async function foreignView(
  { database }: QueryContext,
  { project, kind, depth = 0, foreign: [top] }: ViewPlan,
): Promise<View | undefined> {
  if (!top || kind === "system") return undefined;
  if (kind === "action") {
    const nothing = { actions: [], control_nodes: [], successions: [], item_flows: [] };
    return { root: { ...identify(top), type: "part" }, ...NO_REVISION, ...nothing };
  }
  const below = await descend(database.run, project, top, "Part", depth);
  const machines = [];
  for (const owner of new Map([top, ...below].map((node) => [node.element, node])).values()) {
    machines.push(await readForeignMachine(database.run, project, owner));
  }
  return shapeStateView(identify(top), NO_REVISION, machines);
}
