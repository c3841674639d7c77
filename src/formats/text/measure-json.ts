import type { Diagnostic } from "../../model/diagnostic.ts";
import { type Limits, limitError } from "../../model/limits.ts";
import { type Document, positionsIn } from "./document.ts";
import { deepestDocument, mostCollections } from "./document-limits.ts";

/** What one pass over a JSON text tells, before it is parsed. */
export interface Measured {
  keys: number;
  /** The start and the end of each collection that is a member of a top-level value, as a bundle's types are. */
  bounds: number[];
}

const MEMBER_DEPTH = 3;

/** Refuses a text too deep or too crowded before JSON.parse, which cannot be stopped, sees it. */
export function measure(text: string, limits: Limits, diagnostics: Diagnostic[]): Measured | undefined {
  const deepest = deepestDocument(limits);
  const most = mostCollections(limits);
  let keys = 0;
  let depth = 0;
  let collections = 0;
  const bounds: number[] = [];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      at = stringEnd(text, at);
    } else if (character === ":") keys++;
    else if (character === "/") at = commentEnd(text, at);
    else if (character === "}" || character === "]") {
      if (depth === MEMBER_DEPTH) bounds.push(at + 1);
      depth = Math.max(0, depth - 1);
    } else if (character === "{" || character === "[") {
      if (++depth === MEMBER_DEPTH) bounds.push(at);
      if (depth <= deepest && ++collections <= most) continue;
      const [limit, what] =
        depth > deepest
          ? (["nesting", "The document is nested too many levels deep"] as const)
          : (["records", "The document holds far more values than a model has records"] as const);
      diagnostics.push(limitError(limits, limit, [], what, positionsIn(text.slice(0, at))(at)));
      return undefined;
    }
  }
  return { keys, bounds };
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

/** Pairs the parsed members with their texts, by their order. The text must have no key twice. */
export function memberTexts(text: string, value: unknown, { bounds }: Measured): Document["textOf"] {
  let texts: Map<unknown, string> | undefined;
  function pair(): [object, string][] {
    const outer = collectionsIn(value as object);
    if ([value as object, ...outer].some(isReordered)) return [];
    return outer
      .flatMap(collectionsIn)
      .map((member, index) => [member, text.slice(bounds[2 * index], bounds[2 * index + 1])]);
  }
  return (member) => {
    texts ??= new Map(pair());
    return texts.get(member);
  };
}

function collectionsIn(collection: object): object[] {
  return Object.values(collection).filter((entry) => typeof entry === "object" && entry !== null);
}

/** JavaScript lists the keys that are numbers first. */
function isReordered(collection: object): boolean {
  return !Array.isArray(collection) && /^\d+$/.test(Object.keys(collection)[0] ?? "");
}
