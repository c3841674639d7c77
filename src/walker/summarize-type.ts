import type { TypeDefinition } from "../records/bundle.ts";
import { contentHash } from "../records/ids.ts";
import type { Limits } from "../records/limits.ts";
import { type Fault, isError } from "../records/problem.ts";
import { type ResolvedType, resolveType } from "./resolve-type.ts";

/** What the outline needs to know of a type. */
export interface TypeSummary {
  hash: string;
  /** The form in which the type is hashed and stored. */
  text: string;
  /** How many records one part of this type has, item flows aside. */
  size: number;
  faults: Fault[];
}

/** Lets other work on a sound type share its resolution, which is too large to keep. */
export type OnResolved = (type: TypeDefinition, resolved: ResolvedType) => void;

// Readers hand back the same object for a type that they have read before, so an edit checks only what it changed.
const summaries = new WeakMap<TypeDefinition, TypeSummary & { nesting: number }>();

export function summarizeType(type: TypeDefinition, limits: Limits, onResolved?: OnResolved): TypeSummary {
  const known = summaries.get(type);
  if (known?.nesting === limits.nesting) return known;
  const resolved = resolveType(type, limits);
  const { machine, flow, faults } = resolved;
  if (!faults.some(isError)) onResolved?.(type, resolved);
  const text = JSON.stringify(type);
  const size = machine.states.length + machine.transitions.length + flow.nodes.length + flow.edges.size;
  const summary = { hash: contentHash(text), text, size, faults, nesting: limits.nesting };
  summaries.set(type, summary);
  return summary;
}
