import type { TypeDefinition } from "../model/bundle.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import type { Machine } from "../model/machine.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import { type Chart, type ChartTransition, transitionsOf } from "../statechart/chart.ts";
import { compile } from "../statechart/compile.ts";
import { Zones } from "../statechart/zones.ts";

/** A type's machine, ready to run. All parts of the type share it. */
export interface Behavior {
  machine: Machine;
  chart: Chart;
  zones: Zones;
}

const behaviors = new WeakMap<TypeDefinition, Behavior>();

/** Compiled when it is first needed, so that a part which takes no part in a question costs nothing. */
export function behaviorOf({ type }: { type: TypeDefinition }): Behavior {
  const known = behaviors.get(type);
  if (known) return known;
  const { machine } = resolveCheckedType(type);
  return adoptBehavior(type, machine, compile(machine));
}

/** For a caller that has compiled the type already. */
export function adoptBehavior(type: TypeDefinition, machine: Machine, chart: Chart): Behavior {
  const known = behaviors.get(type);
  const behavior = known?.machine === machine ? known : { machine, chart, zones: new Zones(chart) };
  behaviors.set(type, behavior);
  return behavior;
}

/** All that the machine can take, initial transitions too. */
export function transitionsIn({ root, states }: Chart): Set<ChartTransition> {
  return new Set([root, ...states].flatMap((state) => [...state.defaults, ...transitionsOf(state)]));
}

/** Each action that the machine can run, with the events whose transitions do. `undefined` among those stands for any. */
export function actionsIn(chart: Chart): Map<FlowNode, Set<string | undefined>> {
  const actions = new Map<FlowNode, Set<string | undefined>>();
  const add = (action: FlowNode, event?: string): unknown =>
    actions.set(action, (actions.get(action) ?? new Set()).add(event));
  for (const { entry, exit } of chart.states) for (const action of [...entry, ...exit]) add(action);
  for (const { source, events, effects } of transitionsIn(chart)) {
    const isExact = events.length > 0 && chart.semantics.matching === "exact" && source.beforeAny.length === 0;
    for (const action of effects) for (const event of isExact ? events : [undefined]) add(action, event);
  }
  return actions;
}
