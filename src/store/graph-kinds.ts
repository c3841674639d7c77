import {
  type ActionRecord,
  type BehaviorRecords,
  type ControlNodeRecord,
  type ItemFlowRecord,
  noRecords,
  type RecordKind,
  type StateRecord,
  type SuccessionRecord,
  type TransitionRecord,
} from "../records/behavior-records.ts";
import type { ProjectId } from "./project-id.ts";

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

/** How one kind of thing is stored. */
export type GraphKind = {
  /** The properties that a row holds, `stable_id` first. */
  fields: string[];
  /** How many of the fields every record has. The rest are absent when unset, and count in a seal only when set. */
  requiredFields?: number;
  derived?: Record<string, Derived>;
  /** The fields that are not text, with the Cypher function that restores each after it has travelled as text. */
  casts?: Partial<Record<string, "toBoolean" | "toInteger">>;
} & ({ label: ElementLabel } | { type: string });
export type NodeKind = Extract<GraphKind, { label: ElementLabel }>;
export type EdgeKind = Extract<GraphKind, { type: string }>;

/** The values of a kind's fields. An edge's are followed by the ids of its source and target. */
export type Row = Value[];
export type Rows = Record<RecordKind, Row[]>;

export type StoredKind = GraphKind & {
  /** The record's keys, in the order of a row. */
  keys: string[];
  requiredFields: number;
  /** Tells this kind from another under the same label. */
  filter?: string;
};

function kind<R, Key extends string = keyof R & string>(
  definition: ({ label: ElementLabel; ends?: never } | { type: string; ends: [source: Key, target: Key] }) & {
    fields: ["stable_id", ...Key[]];
    /** Append only: stored seals depend on each field's place. */
    optional?: Key[];
    derived?: Record<string, Derived<Key>>;
    casts?: Partial<Record<Key, "toBoolean" | "toInteger">>;
    filter?: string;
  },
): StoredKind {
  const fields = [...definition.fields, ...(definition.optional ?? [])];
  return {
    ...definition,
    fields,
    keys: [...fields, ...(definition.ends ?? [])],
    requiredFields: definition.fields.length,
  };
}

/** This table drives the diff, the writes, the deletes, the reads and the digests. */
export const RECORD_KINDS: Record<RecordKind, StoredKind> = {
  states: kind<StateRecord>({
    label: "State",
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
    optional: ["is_deep", "initial_arrows", "entry_sets", "exit_sets"],
    casts: { is_initial: "toBoolean", is_parallel: "toBoolean", is_deep: "toBoolean" },
    derived: { id: { copy: "stable_id" }, state_type: { copy: "name" } },
  }),
  actions: kind<ActionRecord>({
    label: "Action",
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
    optional: ["raises", "do", "sets"],
    casts: { effect_only: "toBoolean" },
    derived: { action_type: { copy: "name" }, is_control_node: { constant: false } },
    filter: "NOT n.is_control_node",
  }),
  control_nodes: kind<ControlNodeRecord>({
    label: "Action",
    fields: ["stable_id", "name", "node_type", "parent_part", "parent_action", "doc"],
    derived: { is_control_node: { constant: true } },
    filter: "n.is_control_node",
  }),
  transitions: kind<TransitionRecord>({
    type: "TRANSITION",
    ends: ["from_stable_id", "to_stable_id"],
    fields: ["stable_id", "trigger", "guard", "effect", "priority", "origin"],
    optional: ["kind", "events", "effects", "target_ids", "condition", "sets", "trigger_text"],
    casts: { priority: "toInteger" },
  }),
  successions: kind<SuccessionRecord>({
    type: "SUCCESSION",
    ends: ["source_stable_id", "target_stable_id"],
    fields: ["stable_id", "guard", "label"],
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

const PART_AND_PORT_FIELDS = ["stable_id", "name", "label", "anchor"];

/** What behavior hangs on. These are no records, and another writer may have made them. */
export const PART: NodeKind = { label: "Part", fields: PART_AND_PORT_FIELDS };
export const PORT: NodeKind = { label: "Port", fields: PART_AND_PORT_FIELDS };
/** From a part to a part or port inside it. */
export const CONTAINMENT: EdgeKind = { type: "AGGREGATES", fields: ["stable_id"] };

export const RECORD_KIND_NAMES = Object.keys(RECORD_KINDS) as RecordKind[];

export function toRows(records: BehaviorRecords): Rows {
  const rows = {} as Rows;
  for (const name of RECORD_KIND_NAMES) {
    const { keys } = RECORD_KINDS[name];
    rows[name] = records[name].map((record) => keys.map((key) => record[key as "stable_id"] ?? null));
  }
  return rows;
}

/** A part's records. Kinds without rows stay empty. */
export function fromRows(rows: Partial<Rows>, partId: string): BehaviorRecords {
  const records = noRecords();
  for (const name of RECORD_KIND_NAMES) {
    const kind = RECORD_KINDS[name];
    for (const row of rows[name] ?? []) {
      const record: Record<string, unknown> = "type" in kind ? {} : { owner_stable_id: partId };
      kind.keys.forEach((key, index) => {
        if (row[index] !== null || index < kind.requiredFields) record[key] = row[index];
      });
      (records[name] as unknown[]).push(record);
    }
  }
  return records;
}
