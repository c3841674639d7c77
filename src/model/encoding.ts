import stringify from "safe-stable-stringify";
import type { TypeDefinition } from "./bundle.ts";

// The form in which a type is hashed and stored. Keys are sorted and what is unset is left out, so neither a new
// optional field nor the order of the schema changes a hash. Encoding 1 had no version and wrote every list.

export const ENCODING = 2;

export function canonicalJson(value: object): string {
  return stringify(value);
}

/** The type's keys that say anything. Further down an empty list stays: `input_params: []` is not the same as none. */
export function filledKeys(type: TypeDefinition): Partial<TypeDefinition> {
  return Object.fromEntries(Object.entries(type).filter(([, value]) => !Array.isArray(value) || value.length > 0));
}

export function encodeType(type: TypeDefinition): string {
  return canonicalJson(Object.assign(filledKeys(type), { encoding: ENCODING }));
}

type Stored = Partial<TypeDefinition>;

const DECODERS: Record<number, (stored: Stored) => TypeDefinition> = {
  1: (stored) => stored as TypeDefinition,
  2: (stored) => Object.assign(emptyType(), stored),
};

function emptyType(): TypeDefinition {
  return {
    states: [],
    transitions: [],
    actions: [],
    decisions: [],
    merges: [],
    fork_joins: [],
    sequences: [],
    successions: [],
    item_kinds: [],
    events: [],
    guards: [],
    ports: [],
    scenarios: [],
    edges: [],
  };
}

export function decodeType(text: string): TypeDefinition {
  const { encoding = 1, ...stored } = JSON.parse(text);
  const decode = DECODERS[encoding];
  if (!decode) throw new Error(`A type is stored in encoding ${encoding}, which this release does not know.`);
  return decode(stored);
}
