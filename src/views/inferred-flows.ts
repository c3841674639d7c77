import { closure, groupBy } from "../model/collections.ts";
import type { ItemFlowRecord } from "../records/behavior-records.ts";
import type { PartTree } from "./part-tree.ts";

const sentFlows = new WeakMap<PartTree, Set<string>>();

/** Whether no known action sends the flow's item, on this port or on one from which it is passed on. */
export function isInferred(tree: PartTree, flow: ItemFlowRecord): boolean {
  if (flow.source_action_ids.length > 0) return false;
  const sent = sentFlows.get(tree) ?? findSentFlows(tree);
  sentFlows.set(tree, sent);
  return !sent.has(flow.stable_id);
}

function findSentFlows({ outline }: PartTree): Set<string> {
  const flows = outline.parts.flatMap((part) => part.flows ?? []);
  const leaving = groupBy(flows, (flow) => JSON.stringify([flow.source_port_stable_id, flow.item_kind]));
  function onward({ target_port_stable_id, item_kind }: ItemFlowRecord): ItemFlowRecord[] {
    // Emptied, so that many flows into one port do not each list all that leave it.
    return leaving.get(JSON.stringify([target_port_stable_id, item_kind]))?.splice(0) ?? [];
  }
  const first = flows.filter((flow) => flow.source_action_ids.length > 0);
  return new Set(Array.from(closure(first, onward), (flow) => flow.stable_id));
}
