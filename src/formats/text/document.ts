import type { Locate, Position } from "../../model/diagnostic.ts";
import { foldKey, isMapping } from "../../model/fields.ts";
import type { IsData } from "./yaml-literals.ts";

/** Parsed JSON or YAML. */
export interface Document {
  value: unknown;
  locate: Locate;
  /** For YAML, whose scalars are all text in `value`: the value with numbers and booleans where it has data. */
  withData?(isData: IsData): unknown;
  /** The hash of the JSON from which a member of a top-level value was parsed, where that is at hand. */
  hashOf?(member: unknown): string | undefined;
}

/** A mapping's values by their folded keys. Anything else has none. */
export function foldedKeys(value: unknown): Map<string, unknown> {
  return new Map(isMapping(value) ? Object.entries(value).map(([key, entry]) => [foldKey(key), entry]) : []);
}

/** Returns a function from an offset in `text` to its line and column, both counted from 1. */
export function positionsIn(text: string): (offset: number) => Position {
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  return (offset) => {
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] as number) + 1 };
  };
}
