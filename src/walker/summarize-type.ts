import type { PartInstance, TypeDefinition } from "../records/bundle.ts";
import { contentHash } from "../records/ids.ts";
import type { Fault } from "../records/problem.ts";
import type { ResolvedType } from "./resolve-type.ts";

/** What the outline needs to know of a type. The rest stays one text, which costs the collector nothing to keep. */
export interface TypeSummary extends Pick<TypeDefinition, "label" | "anchor" | "ports" | "edges"> {
  hash: string;
  /** The form in which the type is hashed and stored. */
  text: string;
  /** How many records one part of this type has, item flows aside. */
  size: number;
  has_states: boolean;
  has_actions: boolean;
  faults: Fault[];
}

export interface SummarizedBundle {
  /** By name. */
  types: Map<string, TypeSummary>;
  root: PartInstance;
}

export function summarizeType(type: TypeDefinition, { machine, flow, faults }: ResolvedType): TypeSummary {
  // Copied, since a parser's strings may be slices that keep the whole upload in memory.
  const [label, anchor, ports, edges] = JSON.parse(JSON.stringify([type.label, type.anchor, type.ports, type.edges]));
  const text = JSON.stringify(type);
  return {
    label: label ?? undefined,
    anchor: anchor ?? undefined,
    ports,
    edges,
    hash: contentHash(text),
    text,
    size: machine.states.length + machine.transitions.length + flow.nodes.length + flow.edges.size,
    has_states: machine.states.length > 0,
    has_actions: flow.nodes.length > 0,
    faults,
  };
}

export function definitionOf({ text }: TypeSummary): TypeDefinition {
  return JSON.parse(text);
}
