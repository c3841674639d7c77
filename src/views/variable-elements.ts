import type { BehaviorRecords, VariableRecord } from "../records/behavior-records.ts";
import type { VariableData } from "../records/views.ts";

/** A view's `variables`, by part. Where these parts have none, the view has no such list. */
export function variablesIn(parts: readonly Pick<BehaviorRecords, "variables">[]): { variables?: VariableData[] } {
  const variables = parts.flatMap((records) => records.variables?.map(toVariable) ?? []);
  return variables.length > 0 ? { variables } : {};
}

function toVariable(record: VariableRecord): VariableData {
  const { stable_id: id, name, parent_part, owner_stable_id: parent_part_id } = record;
  const variable: VariableData = { id, name, parent_part, parent_part_id };
  if (record.type !== null) variable.type = record.type;
  if (record.initial !== null) variable.initial = record.initial;
  if (record.range !== null) variable.range = record.range;
  if (record.values !== null) variable.values = record.values;
  if (record.unit !== null) variable.unit = record.unit;
  if (record.external) variable.external = true;
  if (record.doc !== null) variable.doc = record.doc;
  return variable;
}
