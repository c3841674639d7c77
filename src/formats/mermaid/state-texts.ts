import type { TypeDefinition } from "../../model/bundle.ts";
import { groupBy } from "../../model/collections.ts";
import { decodeLabel, decodeList, plainText, withoutMarkup } from "./plain-text.ts";

type StateTexts = Pick<TypeDefinition["states"][number], "doc" | `${"entry" | "exit" | "do"}_action`> & {
  entry_actions?: string[];
  exit_actions?: string[];
};

const ACTION = /^\s*(entry|exit|do)\s*\//i;

/** A note of several lines may hold an action on each. Its other lines stay one text. */
function piecesOf(text: string): string[] {
  const lines = text.split(/\n|<br ?\/?>|\\n/i).filter((line) => line.trim() !== "");
  const pieces: string[][] = [];
  for (const line of lines) {
    const last = pieces.at(-1);
    if (!last || ACTION.test(line)) pieces.push([line]);
    else last.push(line);
  }
  return pieces.map((piece) => withoutMarkup(piece.join("\n")));
}

/**
 * `entry / x`, `exit / x` and `do / x` are actions. Any other description or note is documentation. In an exact diagram,
 * an entry or exit is a list of actions that run, unless it stands in quotes.
 */
export function readStateTexts(texts: readonly string[], isExact: boolean): StateTexts {
  const read: StateTexts = {};
  const byKind = groupBy(texts.flatMap(piecesOf), (text) => ACTION.exec(text)?.[1]?.toLowerCase());
  const doc = byKind.get(undefined);
  if (doc) read.doc = doc.map(decodeLabel).join("\n");
  for (const when of ["entry", "exit", "do"] as const) {
    const written = byKind.get(when)?.map((text) => text.slice(text.indexOf("/") + 1).trim());
    if (!written) continue;
    const text = written.join(", ");
    if (!isExact || when === "do") read[`${when}_action`] = decodeLabel(text);
    else if (/^"[^"]*"$/.test(text)) read[`${when}_action`] = plainText(text.slice(1, -1));
    else read[`${when}_actions`] = decodeList(text);
  }
  return read;
}
