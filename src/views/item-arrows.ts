import { closure, compareText, required } from "../model/collections.ts";
import { ID_PREFIX_LENGTH, idPrefix, idSuffix } from "../model/ids.ts";
import { standInId } from "../model/local-ids.ts";
import { RequestError } from "../model/request-error.ts";
import type { BehaviorRecords, ItemFlowRecord } from "../records/behavior-records.ts";
import type { ActionData, ItemFlowData } from "../records/views.ts";
import { toAction } from "./flow-elements.ts";
import { isInferred } from "./inferred-flows.ts";
import type { PartTree } from "./part-tree.ts";

/** An item flow as a view draws it: from one action to another. */
export interface Arrow {
  flow: ItemFlowData;
  ends: [source: ActionData, target: ActionData];
}

/** A flow has an arrow from each of its senders to each of its takers, so a small model can have very many. */
export const DEFAULT_MOST_ARROWS = 200_000;

/** The arrows between the parts of `records` that have an end in the view. Refuses to make more than `most`. */
export function itemArrows(
  tree: PartTree,
  records: ReadonlyMap<string, BehaviorRecords>,
  isInside: (end: ActionData) => boolean,
  most: number,
): Arrow[] {
  const flows = [...records.values()]
    .flatMap((part) => part.item_flows)
    .filter((flow) => records.has(flow.target_part_id))
    .sort(byPorts);
  const ends = flows.flatMap((flow) => [flow.source_part_id, flow.target_part_id]).map((id) => required(tree, id));
  const actions = new Map(
    [...closure(ends, tree.sendersAbove)].flatMap(({ id }) =>
      required(records, id).actions.map((action) => [action.stable_id, action] as const),
    ),
  );

  function endsOf(ids: readonly string[], type: "send" | "accept", partId: string, portId: string, kind: string) {
    if (ids.length > 0) return ids.map((id) => toAction(required(actions, id)));
    const standIn: ActionData = {
      id: idPrefix(partId) + standInId(type, portId, kind),
      name: `${type} ${kind}`,
      action_type: type,
      parent_part: required(tree, partId).name,
      parent_part_id: partId,
      stand_in: true,
    };
    return [standIn];
  }

  const fans = flows.map((flow) => {
    const { source_part_id, target_part_id, item_kind } = flow;
    const sources = endsOf(flow.source_action_ids, "send", source_part_id, flow.source_port_stable_id, item_kind);
    const targets = endsOf(flow.target_action_ids, "accept", target_part_id, flow.target_port_stable_id, item_kind);
    const targetsInside = targets.filter(isInside);
    return { flow, fan: sources.map((source) => ({ source, targets: isInside(source) ? targets : targetsInside })) };
  });
  const count = fans.flatMap(({ fan }) => fan).reduce((sum, { targets }) => sum + targets.length, 0);
  if (count > most) throw tooManyArrows(count, most);

  return fans.flatMap(({ flow, fan }) => {
    const { stable_id, source_path, target_path, item_kind } = flow;
    const mark = isInferred(tree, flow) && { inferred: true as const };
    return fan.flatMap(({ source, targets }) =>
      targets.map((target): Arrow => {
        const id = stable_id.slice(0, ID_PREFIX_LENGTH) + idSuffix("arrow", stable_id, source.id, target.id);
        return {
          flow: { id, source: source.id, target: target.id, source_path, target_path, item_kind, ...mark },
          ends: [source, target],
        };
      }),
    );
  });
}

function tooManyArrows(count: number, most: number): RequestError {
  return new RequestError(
    "query-too-large",
    `The view has ${count.toLocaleString("en")} item arrows, and may have ${most.toLocaleString("en")} (MAX_VIEW_ARROWS). Choose a part further down or a smaller \`depth\`, or ask for the system view, which has one arrow for each flow.`,
  );
}

function byPorts(a: ItemFlowRecord, b: ItemFlowRecord): number {
  return (
    compareText(a.source_path, b.source_path) ||
    compareText(a.target_path, b.target_path) ||
    compareText(a.item_kind, b.item_kind) ||
    compareText(a.stable_id, b.stable_id)
  );
}
