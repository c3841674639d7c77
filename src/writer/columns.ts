import type { Value } from "../store/graph-kinds.ts";

// The driver takes longer to pack a value than Neo4j takes to store it. So a table travels by columns, and a column
// as one string where that loses nothing. Numbers and flags then arrive as text, and the query casts them back.

const SEPARATOR = "\u001f";

/** Null stands for a column of nulls. */
export type Column = string | Value[] | null;

export function toColumn(values: Value[]): Column {
  if (values.every((value) => value === null)) return null;
  const canJoin = values.every((value) =>
    typeof value === "string" ? !value.includes(SEPARATOR) : typeof value !== "object",
  );
  return canJoin ? values.join(SEPARATOR) : values;
}

/** Cypher that turns a list of columns back into a list of lists. */
export function unpacked(columns: string): string {
  return `[column IN ${columns} | CASE WHEN column IS :: STRING THEN split(column, "\\u001f") ELSE column END]`;
}
