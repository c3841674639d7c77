import type { PartInstance, TypeDefinition } from "../../model/bundle.ts";
import type { Diagnostic, Locate, Position } from "../../model/diagnostic.ts";

/** Parsed JSON or YAML. */
export interface Document {
  value: unknown;
  locate: Locate;
  /** JSON that reads as exactly this member of a top-level value, if such a text is at hand. */
  textOf(member: unknown): string | undefined;
}

/** A type as the file has it. It is left to `readType`, so that one which is known already need not be read. */
export interface UnreadType {
  written: unknown;
  /** Equal texts are equal types. */
  text(): string | undefined;
}

/** What a reader makes of a text. With errors there may still be a bundle, in which to look for further errors. */
export interface Reading {
  bundle?: { types: ReadonlyMap<string, TypeDefinition | UnreadType>; root: PartInstance };
  diagnostics: Diagnostic[];
  /** Finds paths of the bundle in the text. */
  locate?: Locate;
}

/** Spellings of one of a format's own keys, such as `Fork Joins` and `forkJoins`, fold to the same text. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]+/g, "");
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
