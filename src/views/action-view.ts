import { closure, groupBy, required } from "../model/collections.ts";
import type { BehaviorRecords } from "../records/behavior-records.ts";
import type { PartOutline } from "../records/outline.ts";
import type { ActionData, FlowViewData, Provenance } from "../records/views.ts";
import { toAction, toControlNode, toSuccession } from "./flow-elements.ts";
import { itemArrows } from "./item-arrows.ts";
import type { PartTree } from "./part-tree.ts";
import { variablesIn } from "./variable-elements.ts";
import { byName, edgesAmong, parentsFirst } from "./view-order.ts";

export interface ActionViewRequest {
  part: PartOutline;
  /** One of the part's actions, to show its decomposition instead of the part. */
  actionId?: string;
  /** Levels of parts below the part, or of actions below the action's children. */
  depth?: number;
  hideEffectOnly?: boolean;
  /** More item arrows than this are refused. By default there is no limit. */
  mostArrows?: number;
}

function partsShown(tree: PartTree, { part, actionId, depth = Number.POSITIVE_INFINITY }: ActionViewRequest) {
  return tree.below(part, actionId === undefined ? depth : 0);
}

/** The parts whose records `shapeActionView` needs: those shown, and the far ends of their item flows. */
export function partsForActionView(tree: PartTree, request: ActionViewRequest): PartOutline[] {
  const needed = new Set(partsShown(tree, request));
  for (const part of [...needed]) {
    for (const sender of tree.sendersTo(part)) needed.add(sender);
    for (const flow of part.flows ?? []) needed.add(required(tree, flow.target_part_id));
  }
  return [...closure(needed, tree.sendersAbove)];
}

/** The action view, or nothing if the part has no action with the requested id. */
export function shapeActionView(
  tree: PartTree,
  provenance: Provenance,
  records: ReadonlyMap<string, BehaviorRecords>,
  request: ActionViewRequest,
): FlowViewData | undefined {
  const { part, actionId = null } = request;
  const rootAction = required(records, part.id).actions.find((action) => action.stable_id === actionId);
  if (actionId !== null && !rootAction) return undefined;

  const parts = partsShown(tree, request);
  const shown = parts.map(({ id }) => flowOf(required(records, id), actionId, rootAction && request.depth));
  const own = shown.flatMap((flow) => flow.actions);

  const ownIds = new Set(own.map((action) => action.id));
  const wholeParts = new Set(rootAction ? [] : parts.map(({ id }) => id));
  const isInside = (end: ActionData): boolean => ownIds.has(end.id) || wholeParts.has(end.parent_part_id);
  const arrows = itemArrows(tree, records, isInside, request.mostArrows ?? Number.POSITIVE_INFINITY);
  const ends = new Map(arrows.flatMap((arrow) => arrow.ends).map((end) => [end.id, end]));
  const visitors = [...ends.values()]
    .filter((end) => !ownIds.has(end.id))
    .map((end): ActionData => {
      const { parent_action: _outsideTheView, ...detached } = end;
      return isInside(end) ? end : { ...detached, external: true };
    });

  const control_nodes = shown.flatMap((flow) => flow.control_nodes);
  const parents = new Set([...own, ...control_nodes].map((node) => node.parent_action));
  const isHidden = ({ id, effect_only }: ActionData): boolean =>
    Boolean(request.hideEffectOnly && effect_only) && !ends.has(id) && !parents.has(id);

  return {
    root: rootAction
      ? { id: rootAction.stable_id, name: rootAction.name, type: "action" }
      : { id: part.id, name: part.name, type: "part" },
    model: provenance.model,
    revision: provenance.revision,
    actions: [...own.filter((action) => !isHidden(action)), ...visitors],
    control_nodes,
    successions: shown.flatMap((flow) => flow.successions),
    item_flows: arrows.map((arrow) => arrow.flow),
    ...variablesIn(parts.map(({ id }) => required(records, id))),
  };
}

/** What stands inside `top`, which is an action's id, or null for the part itself. */
function flowOf(records: BehaviorRecords, top: string | null, depth = Number.POSITIVE_INFINITY) {
  const ordered = parentsFirst(records.actions.toSorted(byName), (action) => action.parent_action, top, depth);
  const opened = depth > 0 ? parentsFirst(ordered, (action) => action.parent_action, top, depth - 1) : [];
  const byLevel = groupBy(records.control_nodes, (node) => node.parent_action);
  const actions = ordered.map(toAction);
  const control_nodes = [top, ...opened.map((action) => action.stable_id)].flatMap(
    (level) => byLevel.get(level)?.sort(byName).map(toControlNode) ?? [],
  );
  const successions = edgesAmong(records.successions.map(toSuccession), [...actions, ...control_nodes]);
  return { actions, control_nodes, successions };
}
