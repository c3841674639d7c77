import type { StateKind, TypeDefinition } from "./bundle.ts";
import type { FlowNode } from "./flow-graph.ts";
import type { Declared } from "./namespace.ts";

/** A state with its names turned into links. Both a machine and the conditions in it refer to these. */
export interface StateNode extends Declared<StateNode> {
  index: number;
  label?: string;
  kind: StateKind;
  definition: TypeDefinition["states"][number];
  entry: FlowNode[];
  exit: FlowNode[];
}
