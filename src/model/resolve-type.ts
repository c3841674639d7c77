import type { TypeDefinition } from "./bundle.ts";
import { checkData } from "./check-data.ts";
import { checkDeclarations } from "./check-declarations.ts";
import { type Diagnostic, isError } from "./diagnostic.ts";
import type { FlowGraph } from "./flow-graph.ts";
import { joinMergePoints } from "./join-merge-points.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import type { Machine } from "./machine.ts";
import { resolveFlow } from "./resolve-flow.ts";
import { resolveMachine } from "./resolve-machine.ts";
import { addStartAndDone } from "./start-and-done.ts";

/** A type's behavior with every mapping rule applied, before it has ids. Diagnostics' paths start at the type. */
export interface ResolvedType {
  machine: Machine;
  flow: FlowGraph;
  diagnostics: Diagnostic[];
}

export function resolveType(type: TypeDefinition, limits: Limits): ResolvedType {
  const diagnostics: Diagnostic[] = [];
  const resolved = resolveFlow(type, limits, diagnostics);
  const flow = resolved.graph;
  const machine = resolveMachine(type, resolved, limits, diagnostics);
  checkDeclarations(type, diagnostics);
  checkData(type, diagnostics);
  if (!diagnostics.some(isError)) {
    joinMergePoints(flow, diagnostics);
    if (!type.as_written) addStartAndDone(flow);
  }
  return { machine, flow, diagnostics };
}

/** Resolves a type that has passed its checks, whichever limits held then. */
export function resolveCheckedType(type: TypeDefinition): ResolvedType {
  return resolveType(type, { ...DEFAULT_LIMITS, nesting: Number.POSITIVE_INFINITY });
}
