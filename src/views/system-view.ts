import { required } from "../model/collections.ts";
import { deriveId } from "../model/ids.ts";
import type { ItemFlowRecord } from "../records/behavior-records.ts";
import type { PartOutline } from "../records/outline.ts";
import type { Provenance, SystemFlowData, SystemPartData, SystemViewData } from "../records/views.ts";
import { isInferred } from "./inferred-flows.ts";
import type { PartTree } from "./part-tree.ts";

/** A part, the parts up to `depth` levels below it, their ports, and the items that flow to, from and among them. */
export function shapeSystemView(tree: PartTree, provenance: Provenance, part: PartOutline, depth = 1): SystemViewData {
  const shown = new Set(tree.below(part, depth));
  const above = new Set(tree.upFrom(part));
  const inside = tree.below(part, Number.POSITIVE_INFINITY);

  /** What is drawn for a part: itself, the box that hides it, or outside the view the largest part that is apart from it. */
  function boxOf(id: string): PartOutline {
    const line = tree.upFrom(required(tree, id));
    return line.find((each) => shown.has(each)) ?? line.findLast((each) => !above.has(each)) ?? required(tree, id);
  }

  const flows = new Map<string, SystemFlowData>();
  const records = new Map(
    inside.flatMap((each) => [...(each.flows ?? []), ...tree.flowsTo(each)]).map((flow) => [flow.stable_id, flow]),
  );
  for (const record of records.values()) {
    const flow = between(record, boxOf(record.source_part_id).id, boxOf(record.target_part_id).id);
    if (!flow) continue;
    // An arrow for several flows is inferred only if they all are.
    const isSent = !isInferred(tree, record) || (flows.has(flow.id) && !flows.get(flow.id)?.inferred);
    flows.set(flow.id, isSent ? flow : { ...flow, inferred: true });
  }

  const ends = [...flows.values()].flatMap((flow) => [flow.source, flow.target]);
  const parts = [...new Set([...shown, ...ends.map((id) => required(tree, id))])];
  const usedPorts = new Set([...flows.values()].flatMap((flow) => [flow.source_port, flow.target_port]));
  const typeOf = typeNames(tree);
  function toPart(each: PartOutline): SystemPartData {
    return {
      id: each.id,
      name: each.name,
      path: tree.pathOf(each),
      type: required(typeOf, each),
      parent_id: shown.has(each) && each !== part ? each.parent_id : null,
      parts_inside: tree.below(each, Number.POSITIVE_INFINITY).length - 1,
      ...(shown.has(each) ? {} : { external: true }),
    };
  }
  return {
    part: { id: part.id, name: part.name },
    model: provenance.model,
    revision: provenance.revision,
    parts: parts.map(toPart),
    ports: parts.flatMap((each) =>
      (each.ports ?? [])
        .filter(({ id }) => shown.has(each) || usedPorts.has(id))
        .map(({ id, name }) => ({ id, name, part_id: each.id })),
    ),
    flows: [...flows.values()],
  };
}

/** The flow as it runs between two boxes, or nothing if it stays hidden in one. */
function between(record: ItemFlowRecord, source: string, target: string): SystemFlowData | undefined {
  const { item_kind } = record;
  const source_port = source === record.source_part_id ? record.source_port_stable_id : undefined;
  const target_port = target === record.target_part_id ? record.target_port_stable_id : undefined;
  if (source_port && target_port) return { id: record.stable_id, source, target, source_port, target_port, item_kind };
  if (source === target) return undefined;
  const id = deriveId(source_port ?? source, "flow", JSON.stringify([target_port ?? target, item_kind]));
  return { id, source, target, ...(source_port && { source_port }), ...(target_port && { target_port }), item_kind };
}

function typeNames({ outline }: PartTree): Map<PartOutline, string> {
  const nameAt = (index: number): string => outline.types[outline.part_types[index] ?? -1]?.[0] ?? "";
  return new Map(outline.parts.map((part, index) => [part, part.label ?? nameAt(index)]));
}
