import { contentHash } from "../../model/ids.ts";
import type { Document } from "./document.ts";

// An edit of a large model sends all its types again, and parsing them would be half of its cost. So the members of a
// JSON document's top-level values are known by the hashes of their texts, and a known one is parsed only if it is read.

/** Whether the text with this hash has been parsed before as strict JSON with no key twice. */
export type IsKnown = (hash: string) => boolean;

type Collection = Record<string, unknown>;

export interface Members {
  /** The document with `{}` in the place of each known member. */
  shortened: string;
  /** Puts the known members into the parsed `shortened`, which must have no key twice. It may find that it cannot. */
  restore(value: unknown): Document["hashOf"];
}

/** `bounds` has the start and the end of each member. */
export function findMembers(text: string, bounds: readonly number[], isKnown: IsKnown): Members {
  const members: { hash: string; knownText?: string }[] = [];
  const pieces: string[] = [];
  let copied = 0;
  for (let index = 0; index + 1 < bounds.length; index += 2) {
    const member = text.slice(bounds[index], bounds[index + 1]);
    const hash = contentHash(member);
    const isLeftOut = member.startsWith("{") && isKnown(hash);
    members.push({ hash, knownText: isLeftOut ? member : undefined });
    if (!isLeftOut) continue;
    pieces.push(text.slice(copied, bounds[index]));
    copied = bounds[index + 1] as number;
  }

  function restore(value: unknown): Document["hashOf"] {
    const holders = keysOfCollections(value as Collection).map((key) => (value as Collection)[key] as Collection);
    if ([value as Collection, ...holders].some(isReordered)) return undefined;
    const hashes = new Map<unknown, string>();
    for (const holder of holders) {
      for (const key of keysOfCollections(holder)) {
        const { hash, knownText } = members[hashes.size] as (typeof members)[number];
        if (knownText) holder[key] = parsedWhenRead(knownText);
        hashes.set(holder[key], hash);
      }
    }
    return (member) => hashes.get(member);
  }
  return { shortened: copied === 0 ? text : [...pieces, text.slice(copied)].join("{}"), restore };
}

function keysOfCollections(collection: Collection): string[] {
  return Object.keys(collection).filter((key) => typeof collection[key] === "object" && collection[key] !== null);
}

/** JavaScript lists the keys that are numbers first, so their order is not that of the text. */
function isReordered(collection: Collection): boolean {
  return !Array.isArray(collection) && /^\d+$/.test(Object.keys(collection)[0] ?? "");
}

function parsedWhenRead(text: string): object {
  let value: object | undefined;
  const parsed = (): object => (value ??= JSON.parse(text) as object);
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(parsed(), key),
      has: (_, key) => Reflect.has(parsed(), key),
      ownKeys: () => Reflect.ownKeys(parsed()),
      getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(parsed(), key),
    },
  );
}
