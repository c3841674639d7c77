import type {
  ActionRecord,
  ControlNodeRecord,
  ItemFlowRecord,
  RecordKind,
  StateRecord,
  SuccessionRecord,
  TransitionRecord,
} from "../records/behavior-records.ts";
import type { ProjectId } from "../records/project-id.ts";

export type Value = string | number | boolean | null | string[];

/** On every node that this service made. */
export const OWN_LABEL = "BehaviorElement";

export type ElementLabel = "Element" | "Part" | "Port" | "State" | "Action";

/** The label of a project's elements, as Neo4j names it. */
export function labelName(label: ElementLabel, project: ProjectId): string {
  return `${label}_${project}`;
}

/** The same, for a query's text. Matching by a label that is a parameter would scan every node. */
export function labelText(label: ElementLabel, project: ProjectId): string {
  return `\`${labelName(label, project)}\``;
}

/** A property that repeats one of the record's fields, or is the same for the whole kind. */
type Derived<Field = string> = { copy: Field } | { constant: boolean };

/** How one kind of thing is stored. Its columns are `stable_id`, further fields, and last the derived ones. */
export type GraphKind = {
  columns: string[];
  derived?: Record<string, Derived>;
  /** The most frequent values of fields that are never null. */
  usual?: Record<string, Value>;
} & ({ label: ElementLabel } | { type: string });
export type NodeKind = Extract<GraphKind, { label: ElementLabel }>;
export type EdgeKind = Extract<GraphKind, { type: string }>;

type Fields = Record<string, Value>;

export type StoredKind = GraphKind & {
  /** The record's fields that are not properties: a node's owner, or an edge's source and target. */
  ends: string[];
  /** The record's other fields. They are the first columns. */
  fields: string[];
  /** Tells this kind from another under the same label. */
  filter?: string;
  values(record: object): Value[];
};

function kind<R>(
  definition: ({ label: ElementLabel } | { type: string }) & {
    ends: (keyof R & string)[];
    fields: ["stable_id", ...(keyof R & string)[]];
    derived?: Record<string, Derived<keyof R & string>>;
    usual?: Partial<R> & Record<string, Value>;
    filter?: string;
  },
): StoredKind {
  const { fields, derived = {} } = definition;
  const derivations = Object.values(derived);
  return {
    ...definition,
    columns: [...fields, ...Object.keys(derived)],
    values(record) {
      const values = fields.map((field) => (record as Fields)[field] as Value);
      for (const how of derivations)
        values.push("copy" in how ? ((record as Fields)[how.copy] as Value) : how.constant);
      return values;
    },
  };
}

/**
 * This table drives the diff, the writes, the deletes, the reads and the digests.
 * Fields that are often null or usual stand last, where a write need not send them.
 */
export const RECORD_KINDS: Record<RecordKind, StoredKind> = {
  states: kind<StateRecord>({
    label: "State",
    ends: ["owner_stable_id"],
    fields: [
      "stable_id",
      "name",
      "parent_part",
      "is_initial",
      "parent_state",
      "is_parallel",
      "kind",
      "entry_action",
      "exit_action",
      "do_action",
      "doc",
    ],
    usual: { is_initial: false, is_parallel: false, kind: "state" },
    derived: { id: { copy: "stable_id" }, state_type: { copy: "name" } },
  }),
  actions: kind<ActionRecord>({
    label: "Action",
    ends: ["owner_stable_id"],
    fields: [
      "stable_id",
      "name",
      "parent_part",
      "effect_only",
      "parent_action",
      "input_params",
      "output_params",
      "doc",
    ],
    usual: { effect_only: false },
    derived: { action_type: { copy: "name" }, is_control_node: { constant: false } },
    filter: "NOT n.is_control_node",
  }),
  control_nodes: kind<ControlNodeRecord>({
    label: "Action",
    ends: ["owner_stable_id"],
    fields: ["stable_id", "name", "node_type", "parent_part", "parent_action", "doc"],
    derived: { is_control_node: { constant: true } },
    filter: "n.is_control_node",
  }),
  transitions: kind<TransitionRecord>({
    type: "TRANSITION",
    ends: ["from_stable_id", "to_stable_id"],
    fields: ["stable_id", "trigger", "guard", "effect", "priority", "origin"],
    usual: { guard: "", effect: "" },
  }),
  successions: kind<SuccessionRecord>({
    type: "SUCCESSION",
    ends: ["source_stable_id", "target_stable_id"],
    fields: ["stable_id", "guard", "label"],
    usual: { guard: "" },
  }),
  item_flows: kind<ItemFlowRecord>({
    type: "ITEM_FLOW",
    ends: ["source_port_stable_id", "target_port_stable_id"],
    fields: [
      "stable_id",
      "item_kind",
      "source_path",
      "target_path",
      "source_part_id",
      "target_part_id",
      "source_action_ids",
      "target_action_ids",
    ],
  }),
};

const ANCHOR_COLUMNS = ["stable_id", "name", "label", "anchor"];

/** What behavior hangs on. These are no records, and another writer may have made them. */
export const PART: NodeKind = { label: "Part", columns: ANCHOR_COLUMNS };
export const PORT: NodeKind = { label: "Port", columns: ANCHOR_COLUMNS };
/** From a part to a part or port inside it. */
export const CONTAINMENT: EdgeKind = { type: "AGGREGATES", columns: ["stable_id"] };

export function endsOf(kind: StoredKind, record: object): string[] {
  return kind.ends.map((end) => (record as Fields)[end] as string);
}
