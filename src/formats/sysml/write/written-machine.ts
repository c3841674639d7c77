import type { FlowNode } from "../../../model/flow-graph.ts";
import type { Transition } from "../../../model/machine.ts";
import type { Chart, ChartState, ChartTransition } from "../../../statechart/chart.ts";
import type { NamedGuard } from "../../statechart/distinct-guards.ts";
import type { Definition } from "./declarations.ts";
import type { Element } from "./element.ts";

/** A machine whose states have been declared. */
export interface WrittenMachine {
  definition: Definition;
  chart: Chart;
  top: Element;
  states: Map<ChartState, Element>;
  /** The states with regions. SysML allows no transition directly inside one. */
  parallels: Set<Element>;
  /** The events that the end of a parallel state raises. */
  parallelEnds: Set<string>;
  neverTaken: Map<ChartState, Transition[]>;
  guardsOf(transition: ChartTransition): NamedGuard[];
  actionOf(node: FlowNode): Element;
}

export function hasRegions({ isParallel, children }: ChartState): boolean {
  return isParallel && children.length > 0;
}
