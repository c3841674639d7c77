import { closure, compareText, required } from "../model/collections.ts";
import { ID_PREFIX_LENGTH, idPrefix, idSuffix } from "../model/ids.ts";
import { standInId } from "../model/local-ids.ts";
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

/** Every arrow between the parts of `records`: from each action that emits an item to each that takes it. */
export function itemArrows(tree: PartTree, records: ReadonlyMap<string, BehaviorRecords>): Arrow[] {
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

  return flows.flatMap((flow) => {
    const { stable_id, source_path, target_path, item_kind } = flow;
    const sources = endsOf(flow.source_action_ids, "send", flow.source_part_id, flow.source_port_stable_id, item_kind);
    const targets = endsOf(
      flow.target_action_ids,
      "accept",
      flow.target_part_id,
      flow.target_port_stable_id,
      item_kind,
    );
    const mark = isInferred(tree, flow) && { inferred: true as const };
    return sources.flatMap((source) =>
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

function byPorts(a: ItemFlowRecord, b: ItemFlowRecord): number {
  return (
    compareText(a.source_path, b.source_path) ||
    compareText(a.target_path, b.target_path) ||
    compareText(a.item_kind, b.item_kind) ||
    compareText(a.stable_id, b.stable_id)
  );
}
