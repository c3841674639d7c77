import { type Diagnostic, error } from "../../model/diagnostic.ts";
import { type Limits, limitError } from "../../model/limits.ts";
import { positionsIn } from "./document.ts";
import { deepestDocument, mostCollections } from "./document-limits.ts";

/** The least that V8 needs for each, once a document has been parsed and read. */
const COLLECTION_BYTES = 56;
const VALUE_BYTES = 8;

interface Counts {
  keys: number;
  collections: number;
  commas: number;
}

/** A collection that is a member of a top-level value. */
export interface Member extends Counts {
  /** The last text in quotes before it, which in a mapping is its key. */
  name: string;
  start: number;
  length: number;
  hash?: string;
}

export interface JsonMeasures {
  keys: number;
  /** Only where `recall` is given. */
  members: Member[];
}

/** The member that starts here, if that can be told without measuring it. */
export type Recall = (name: string, start: number) => Member | undefined;

const MEMBER_DEPTH = 3;

/**
 * One pass over a JSON text. It refuses a text that is too deep or too crowded, which must happen before JSON.parse
 * sees it: that cannot be stopped.
 */
export function measureJson(
  text: string,
  limits: Limits,
  diagnostics: Diagnostic[],
  recall?: Recall,
): JsonMeasures | undefined {
  const deepest = deepestDocument(limits);
  const most = mostCollections(limits);
  let keys = 0;
  let depth = 0;
  let collections = 0;
  let commas = 0;
  let quoteStart = 0;
  let quoteEnd = 0;
  const members: Member[] = [];
  /** It has the counts of all that stands before it. */
  let open: Member | undefined;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      quoteStart = at;
      at = quoteEnd = stringEnd(text, at);
    } else if (character === ":") keys++;
    else if (character === ",") commas++;
    else if (character === "/") at = commentEnd(text, at);
    else if (character === "}" || character === "]") {
      if (depth === MEMBER_DEPTH && open)
        members.push({
          name: open.name,
          start: open.start,
          length: at + 1 - open.start,
          keys: keys - open.keys,
          collections: collections - open.collections,
          commas: commas - open.commas,
          hash: undefined,
        });
      depth = Math.max(0, depth - 1);
    } else if (character === "{" || character === "[") {
      if (depth + 1 === MEMBER_DEPTH && recall) {
        const name = text.slice(quoteStart, quoteEnd);
        const known = recall(name, at);
        if (known && collections + known.collections <= most) {
          members.push(known);
          keys += known.keys;
          collections += known.collections;
          commas += known.commas;
          at += known.length - 1;
          continue;
        }
        open = { name, start: at, length: 0, keys, collections, commas };
      }
      if (++depth <= deepest && ++collections <= most) continue;
      const [limit, what] =
        depth > deepest
          ? (["nesting", "The document is nested too many levels deep"] as const)
          : (["records", "The document holds far more values than a model has records"] as const);
      diagnostics.push(limitError(limits, limit, [], what, positionsIn(text.slice(0, at))(at)));
      return undefined;
    }
  }
  // A thread that overruns its heap by much, as it can inside JSON.parse, may take the whole process with it.
  const leastBytes = text.length + collections * COLLECTION_BYTES + commas * VALUE_BYTES;
  if (limits.heapBytes === undefined || leastBytes <= limits.heapBytes) return { keys, members };
  diagnostics.push(error("out-of-memory", [], "The document does not fit the heap."));
  return undefined;
}

function stringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let escapes = 0;
    while (text[end - escapes - 1] === "\\") escapes++;
    if (escapes % 2 === 0) return end;
  }
  return text.length;
}

function commentEnd(text: string, start: number): number {
  const closer = { "/": "\n", "*": "*/" }[text[start + 1] as string];
  if (!closer) return start;
  const end = text.indexOf(closer, start + 2);
  return end < 0 ? text.length : end + closer.length - 1;
}
