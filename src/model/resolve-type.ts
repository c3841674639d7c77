import type { TypeDefinition } from "./bundle.ts";
import { checkDeclarations } from "./check-declarations.ts";
import { type Diagnostic, isError } from "./diagnostic.ts";
import type { FlowGraph } from "./flow-graph.ts";
import { joinMergePoints } from "./join-merge-points.ts";
import type { Limits } from "./limits.ts";
import { resolveFlow } from "./resolve-flow.ts";
import { type Machine, resolveMachine } from "./resolve-machine.ts";
import { addStartAndDone } from "./start-and-done.ts";

/** A type's behavior with every mapping rule applied, before it has ids. Diagnostics' paths start at the type. */
export interface ResolvedType {
  machine: Machine;
  flow: FlowGraph;
  diagnostics: Diagnostic[];
}

export function resolveType(type: TypeDefinition, limits: Limits): ResolvedType {
  const diagnostics: Diagnostic[] = [];
  const { graph: flow, names } = resolveFlow(type, limits, diagnostics);
  const machine = resolveMachine(type, names, limits, diagnostics);
  checkDeclarations(type, diagnostics);
  if (!diagnostics.some(isError)) {
    joinMergePoints(flow, diagnostics);
    if (!type.as_written) addStartAndDone(flow);
  }
  return { machine, flow, diagnostics };
}
