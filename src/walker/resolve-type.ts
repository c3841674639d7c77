import type { TypeDefinition } from "../records/bundle.ts";
import type { Limits } from "../records/limits.ts";
import { type Fault, isError } from "../records/problem.ts";
import { checkDeclarations } from "./check-declarations.ts";
import type { FlowGraph } from "./flow-graph.ts";
import { joinMergePoints } from "./join-merge-points.ts";
import { resolveFlow } from "./resolve-flow.ts";
import { type Machine, resolveMachine } from "./resolve-machine.ts";
import { addStartAndDone } from "./start-and-done.ts";

/** A type's behavior with every mapping rule applied, before it has ids. Faults' paths start at the type. */
export interface ResolvedType {
  machine: Machine;
  flow: FlowGraph;
  faults: Fault[];
}

export function resolveType(type: TypeDefinition, limits: Limits): ResolvedType {
  const faults: Fault[] = [];
  const { graph: flow, names } = resolveFlow(type, limits, faults);
  const machine = resolveMachine(type, names, limits, faults);
  checkDeclarations(type, faults);
  if (!faults.some(isError)) {
    joinMergePoints(flow, faults);
    if (!type.as_written) addStartAndDone(flow);
  }
  return { machine, flow, faults };
}
