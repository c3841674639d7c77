import type { TypeDefinition } from "../records/bundle.ts";
import { contentHash } from "../records/ids.ts";
import type { Limits } from "../records/limits.ts";
import type { Fault } from "../records/problem.ts";
import { resolveType } from "./resolve-type.ts";

/** What the outline needs to know of a type. */
export interface TypeSummary {
  hash: string;
  /** The form in which the type is hashed and stored. */
  text: string;
  /** How many records one part of this type has, item flows aside. */
  size: number;
  faults: Fault[];
}

// Readers hand back the same object for a type that they have read before, so an edit checks only what it changed.
const summaries = new WeakMap<TypeDefinition, TypeSummary & { nesting: number }>();

export function summarizeType(type: TypeDefinition, limits: Limits): TypeSummary {
  const known = summaries.get(type);
  if (known?.nesting === limits.nesting) return known;
  const { machine, flow, faults } = resolveType(type, limits);
  const text = JSON.stringify(type);
  const size = machine.states.length + machine.transitions.length + flow.nodes.length + flow.edges.size;
  const summary = { hash: contentHash(text), text, size, faults, nesting: limits.nesting };
  summaries.set(type, summary);
  return summary;
}
