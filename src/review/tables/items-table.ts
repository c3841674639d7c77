import { compareText, required } from "../../model/collections.ts";
import type { PartOutline } from "../../records/outline.ts";
import { type OpenedModel, pathOfId } from "../../system/opened-model.ts";
import { elementNames } from "../element-names.ts";
import { SEPARATOR, type Table } from "./table.ts";

/** The item flows that leave these parts or arrive at them. */
export function itemsTable(model: OpenedModel, parts: readonly PartOutline[]): Table {
  const { tree } = model;
  const nameOf = elementNames(model);
  const portName = (partId: string, portId: string): string =>
    required(tree, partId).ports?.find(({ id }) => id === portId)?.name ?? "";
  const flows = new Set([...parts.flatMap(({ flows = [] }) => flows), ...parts.flatMap(tree.flowsTo)]);
  const rows = Array.from(flows, (flow) => [
    pathOfId(model, flow.source_part_id),
    portName(flow.source_part_id, flow.source_port_stable_id),
    flow.item_kind,
    pathOfId(model, flow.target_part_id),
    portName(flow.target_part_id, flow.target_port_stable_id),
    flow.source_action_ids.map(nameOf).join(SEPARATOR),
    flow.target_action_ids.map(nameOf).join(SEPARATOR),
  ]);
  // An outline lists flows by their ids, which mean nothing to a reader.
  rows.sort((a, b) => compareText(a.join("\0"), b.join("\0")));
  return { columns: ["Sender", "From port", "Item", "Receiver", "To port", "Sent by", "Sets off"], rows };
}
