import type { TypeDefinition } from "../model/bundle.ts";
import { quote } from "../model/diagnostic.ts";
import type { FlowGraph, FlowNode } from "../model/flow-graph.ts";
import { flowNodeId, stateId, transitionId } from "../model/local-ids.ts";
import type { Machine, StateNode, Transition } from "../model/machine.ts";
import { shownName } from "../model/namespace.ts";
import type { Chart } from "../statechart/chart.ts";
import type { Finding } from "./finding.ts";
import type { Reach } from "./reach.ts";

/** A finding in a type, which stands for one in each of the type's parts. */
export interface TypeFinding
  extends Pick<Finding, "code" | "severity" | "message" | "name" | "view" | "steps" | "loop_from"> {
  /** The type's half of the element's id. Absent for what is not drawn. */
  halfId?: string;
}

/** What every check of a type is given. */
export interface CheckedBehavior {
  type: TypeDefinition;
  machine: Machine;
  flow: FlowGraph;
  chart: Chart;
  reach: Reach;
}

type Kind = Pick<Finding, "code" | "severity">;

export function aboutState(state: StateNode, { code, severity }: Kind, says: string): TypeFinding {
  const name = shownName(state);
  return { code, severity, name, view: "state", halfId: stateId(state), message: `The state ${quote(name)} ${says}` };
}

/** The message is about the transition's source, and the element is its arrow. */
export function aboutTransition(transition: Transition, kind: Kind, says: string): TypeFinding {
  const { from, targets } = transition;
  return { ...aboutState(from, kind, says), halfId: transitionId(transition, targets[0] ?? from) };
}

export function aboutNode(node: FlowNode, { code, severity }: Kind, says: string): TypeFinding {
  const name = shownName(node);
  const message = `The ${node.type} ${quote(name)} ${says}`;
  return { code, severity, name, view: "action", halfId: flowNodeId(node), message };
}
