import { contentHash } from "../../model/ids.ts";
import type { Document } from "./document.ts";
import type { Member, Recall } from "./measure-json.ts";

// An edit of a large model sends all its types again, and parsing them would be half of its cost. So the members of a
// JSON document's top-level values are known by the hashes of their texts, and a known one is parsed only if it is read.

/** Whether the text with this hash has been parsed before as strict JSON with no key twice. */
export type IsKnown = (hash: string) => boolean;

type Collection = Record<string, unknown>;

export interface Members {
  /** The document with `{}` in the place of each known member. */
  shortened: string;
  /** How many keys those members have. */
  keysLeftOut: number;
  /** Puts the known members into the parsed `shortened`, which must have no key twice. It may find that it cannot. */
  restore(value: unknown): Document["hashOf"];
}

const MOST_NAMES = 50_000;
const LONGEST_NAME = 200;

/** By name, the member that last had it. Its length says where to look for the end of the next. */
const lastByName = new Map<string, Member>();

/** Returns a function that recognizes a known member by its name and its hash, so that it need not be measured. */
export function memberRecaller(text: string, isKnown: IsKnown): Recall {
  // Guesses that fail may together cost one more pass over the text.
  let spare = text.length;
  return (name, start) => {
    const last = lastByName.get(name);
    if (!last || last.length > spare || text[start + last.length - 1] !== "}") return undefined;
    const hash = contentHash(text.slice(start, start + last.length));
    if (hash === last.hash && isKnown(hash)) return { ...last, start };
    spare -= last.length;
    return undefined;
  };
}

function hashAndRemember(member: Member, own: string): string {
  const hash = contentHash(own);
  if (member.name.length > LONGEST_NAME) return hash;
  if (lastByName.size === MOST_NAMES) lastByName.clear();
  // A copy, since the name is a slice that keeps the whole upload in memory.
  const name = structuredClone(member.name);
  lastByName.set(name, { ...member, name, hash });
  return hash;
}

export function findMembers(text: string, measured: readonly Member[], isKnown: IsKnown): Members {
  const members: { hash: string; knownText?: string }[] = [];
  const pieces: string[] = [];
  let copied = 0;
  let keysLeftOut = 0;
  for (const member of measured) {
    const { start, length, hash: recalled } = member;
    const own = text.slice(start, start + length);
    const hash = recalled ?? hashAndRemember(member, own);
    const isLeftOut = recalled !== undefined || (own.startsWith("{") && isKnown(hash));
    members.push({ hash, knownText: isLeftOut ? own : undefined });
    if (!isLeftOut) continue;
    pieces.push(text.slice(copied, start));
    copied = start + length;
    keysLeftOut += member.keys;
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
  return { shortened: copied === 0 ? text : [...pieces, text.slice(copied)].join("{}"), keysLeftOut, restore };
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
