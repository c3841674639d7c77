import type { PartOutline } from "../records/outline.ts";
import type { FlowViewData, StateViewData, View } from "../records/views.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import { partsForActionView, shapeActionView } from "../views/action-view.ts";
import { compareViews } from "../views/compare-views.ts";
import { shapeStateView } from "../views/state-view.ts";
import type { Difference } from "./diff/model-diff.ts";

/** One part's own diagrams. */
export interface PartViews {
  state: StateViewData;
  action: FlowViewData;
}

export function partViews(model: OpenedModel, part: PartOutline): PartViews {
  const provenance = { model: model.name, revision: null };
  const request = { part, depth: 0 };
  const records = new Map(partsForActionView(model.tree, request).map((each) => [each.id, model.recordsOf(each)]));
  return {
    state: shapeStateView(part, provenance, [model.recordsOf(part)]),
    action: shapeActionView(model.tree, provenance, records, request) as FlowViewData,
  };
}

const CODE_KEYS = ["code", "holds_when", "do"];

/** The part in both versions, with what differs marked. `changes` are the part's own, and mark what no view holds. */
export function markedViews(
  before: OpenedModel | undefined,
  after: OpenedModel,
  partId: string,
  changes: readonly Difference[],
): PartViews {
  const viewsIn = (model?: OpenedModel): PartViews | undefined => {
    const part = model?.tree.get(partId);
    return model && part && partViews(model, part);
  };
  const was = viewsIn(before);
  const is = viewsIn(after);
  const state = compareViews(was?.state, is?.state);
  const action = compareViews(was?.action, is?.action);

  const updates = changes.filter(({ change }) => change === "updated");
  const ids = new Set(updates.map(({ element_id }) => element_id));
  const edited = (kind: Difference["kind"]): Set<string> =>
    new Set(
      updates.flatMap((each) =>
        each.kind === kind && CODE_KEYS.some((key) => key in (each.after ?? {})) ? each.name : [],
      ),
    );
  const guards = edited("guard");
  const effects = edited("action");
  const mark = <Element extends { id: string; change?: string; guard?: string; effect?: string }>(each: Element) =>
    !each.change && (ids.has(each.id) || guards.has(each.guard ?? "") || effects.has(each.effect ?? ""))
      ? { ...each, change: "updated" as const }
      : each;
  return {
    state: { ...state, states: state.states.map(mark), transitions: state.transitions.map(mark) },
    action: {
      ...action,
      actions: action.actions.map(mark),
      control_nodes: action.control_nodes.map(mark),
      successions: action.successions.map(mark),
    },
  };
}

export function hasMarks(view: View): boolean {
  return Object.values(view).some((list) => Array.isArray(list) && list.some((element) => element.change));
}

/** Whether the diagram has anything to say that the part's tables do not. */
export function isWorthDrawing(view: StateViewData | FlowViewData): boolean {
  return "states" in view ? view.states.length > 0 : view.successions.length > 0;
}
