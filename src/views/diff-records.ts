import { dequal } from "dequal";
import { compareText } from "../model/collections.ts";
import { type BehaviorRecords, noRecords } from "../records/behavior-records.ts";
import type { Change } from "../records/change.ts";

const KINDS: Record<keyof BehaviorRecords, Change["kind"]> = {
  states: "state",
  transitions: "transition",
  actions: "action",
  control_nodes: "control_node",
  successions: "succession",
  item_flows: "item_flow",
  variables: "variable",
};

type AnyRecord = Required<BehaviorRecords>[keyof BehaviorRecords][number];

function byId(records: readonly AnyRecord[] = []): Map<string, AnyRecord> {
  return new Map(records.map((record) => [record.stable_id, record]));
}

/** How one part's records differ, by kind and then by name. */
export function diffRecords(
  part: Pick<Change, "part" | "part_id">,
  before = noRecords(),
  after = noRecords(),
): Change[] {
  const nodes = [before, after].flatMap((records) => [...records.states, ...records.actions, ...records.control_nodes]);
  const names = new Map(nodes.map((node) => [node.stable_id, node.name]));
  const nameOf = (record: AnyRecord): string => {
    if ("name" in record) return record.name;
    if ("item_kind" in record) return `${record.source_path} → ${record.target_path}: ${record.item_kind}`;
    if ("trigger" in record)
      return `${names.get(record.from_stable_id)} → ${names.get(record.to_stable_id)}${record.trigger && ` on ${record.trigger}`}`;
    return `${names.get(record.source_stable_id)} → ${names.get(record.target_stable_id)}`;
  };

  return (Object.keys(KINDS) as (keyof BehaviorRecords)[]).flatMap((key) => {
    const old = byId(before[key]);
    const now = byId(after[key]);
    const changes: Change[] = [];
    for (const [id, record] of new Map([...old, ...now])) {
      const was = old.get(id);
      const is = now.get(id);
      if (dequal(was, is)) continue;
      const change = !was ? "created" : is ? "updated" : "deleted";
      changes.push({
        change,
        kind: KINDS[key],
        id,
        ...part,
        name: nameOf(record),
        before: was ? { ...was } : null,
        after: is ? { ...is } : null,
      });
    }
    return changes.sort((a, b) => compareText(a.name, b.name) || compareText(a.id, b.id));
  });
}
