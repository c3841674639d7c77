import type { Document } from "./document.ts";

/** Pairs the members of a JSON document's top-level values with their texts. The text must have no key twice. */
export function memberTexts(text: string, value: unknown, bounds: readonly number[]): Document["textOf"] {
  let texts: Map<unknown, string> | undefined;
  function pairs(): [object, string][] {
    const outer = collectionsIn(value as object);
    if ([value as object, ...outer].some(isReordered)) return [];
    return outer
      .flatMap(collectionsIn)
      .map((member, index) => [member, text.slice(bounds[2 * index], bounds[2 * index + 1])]);
  }
  return (member) => {
    texts ??= new Map(pairs());
    return texts.get(member);
  };
}

function collectionsIn(collection: object): object[] {
  return Object.values(collection).filter((entry) => typeof entry === "object" && entry !== null);
}

/** JavaScript lists the keys that are numbers first, so their order is not that of the text. */
function isReordered(collection: object): boolean {
  return !Array.isArray(collection) && /^\d+$/.test(Object.keys(collection)[0] ?? "");
}
