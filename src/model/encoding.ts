import stringify from "safe-stable-stringify";
import type { TypeDefinition } from "./bundle.ts";
import { markUnreadCode } from "./upgrade/mark-unread-code.ts";
import { requoteConditions } from "./upgrade/requote-conditions.ts";

// The form in which a type is hashed and stored. Keys are sorted and what is unset is left out, so neither a new
// optional field nor the order of the schema changes a hash. Encoding 1 had no version and wrote every list.
// Encoding 2 had no data, and `upgrade/` has what follows from that.

export const ENCODING = 3;

export function canonicalJson(value: object): string {
  return stringify(value);
}

/** The type's keys that say anything. Further down an empty list stays: `input_params: []` is not the same as none. */
export function filledKeys(type: TypeDefinition): Partial<TypeDefinition> {
  return Object.fromEntries(Object.entries(type).filter(([, value]) => !Array.isArray(value) || value.length > 0));
}

/** Beside `targets`, a `to` can only repeat the first of them. */
function withoutSpareTargets(type: TypeDefinition): TypeDefinition {
  const trimmed = <Arrow extends { to?: unknown; targets?: unknown }>(arrow: Arrow): Arrow =>
    arrow.targets ? { ...arrow, to: undefined } : arrow;
  const { transitions, initial_transitions } = type;
  return { ...type, transitions: transitions.map(trimmed), initial_transitions: initial_transitions?.map(trimmed) };
}

export function encodeType(type: TypeDefinition): string {
  return canonicalJson(Object.assign(filledKeys(withoutSpareTargets(type)), { encoding: ENCODING }));
}

type Stored = Partial<TypeDefinition>;

const DECODERS: Record<number, (stored: Stored) => TypeDefinition> = {
  1: (stored) => stored as TypeDefinition,
  2(stored) {
    const type = withoutSpareTargets(Object.assign(emptyType(), stored));
    requoteConditions(type);
    markUnreadCode(type);
    return type;
  },
  3: (stored) => Object.assign(emptyType(), stored),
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
