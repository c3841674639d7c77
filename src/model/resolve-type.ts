import type { TypeDefinition } from "./bundle.ts";
import { checkData } from "./check-data.ts";
import { checkDeclarations } from "./check-declarations.ts";
import { type Diagnostic, isError } from "./diagnostic.ts";
import type { FlowGraph } from "./flow-graph.ts";
import { joinMergePoints } from "./join-merge-points.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import type { Machine } from "./machine.ts";
import { resolveEdges, resolveFlowNodes } from "./resolve-flow.ts";
import { resolveMachine } from "./resolve-machine.ts";
import { addStartAndDone } from "./start-and-done.ts";

/** A type's behavior with every mapping rule applied, before it has ids. Diagnostics' paths start at the type. */
export interface ResolvedType {
  machine: Machine;
  flow: FlowGraph;
  diagnostics: Diagnostic[];
}

const NO_LIMITS = { ...DEFAULT_LIMITS, nesting: Number.POSITIVE_INFINITY };

export function resolveType(type: TypeDefinition, limits: Limits): ResolvedType {
  const resolved = resolveNames(type, limits);
  checkDeclarations(type, resolved.diagnostics);
  checkData(type, resolved.diagnostics);
  return withWholeFlow(type, resolved);
}

/** Resolves a type that has passed its checks, whichever limits held then. */
export function resolveCheckedType(type: TypeDefinition): ResolvedType {
  return withWholeFlow(type, resolveNames(type, NO_LIMITS));
}

/** The same, for whoever only draws its states. Its actions have no edges. */
export function resolveDrawnMachine(type: TypeDefinition): Machine {
  return resolveMachine(type, resolveFlowNodes(type, NO_LIMITS, []), NO_LIMITS, []);
}

function resolveNames(type: TypeDefinition, limits: Limits): ResolvedType {
  const diagnostics: Diagnostic[] = [];
  const nodes = resolveFlowNodes(type, limits, diagnostics);
  resolveEdges(type, nodes, diagnostics);
  return { machine: resolveMachine(type, nodes, limits, diagnostics), flow: nodes.graph, diagnostics };
}

function withWholeFlow(type: TypeDefinition, resolved: ResolvedType): ResolvedType {
  const { flow, diagnostics } = resolved;
  if (diagnostics.some(isError)) return resolved;
  joinMergePoints(flow, diagnostics);
  if (!type.as_written) addStartAndDone(flow);
  return resolved;
}
