import type { Emission, TypeDefinition } from "../model/bundle.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import type { Machine } from "../model/machine.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import { type Chart, transitionsOf } from "../statechart/chart.ts";
import { compile } from "../statechart/compile.ts";
import { exploreAlone } from "../statechart/explore-alone.ts";
import { goesOnByItself, Zones } from "../statechart/zones.ts";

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
  const behavior = { machine, chart, zones: new Zones(chart) };
  behaviors.set(type, behavior);
  return behavior;
}

const RESTING_BUDGET = 100_000;
const restless = new WeakMap<Chart, boolean>();

/** False only where it is proven that each of the machine's steps comes to rest. */
export function mayNotRest(part: { type: TypeDefinition }): boolean {
  const { chart } = behaviorOf(part);
  if (!restless.has(chart))
    restless.set(
      chart,
      goesOnByItself(chart) && exploreAlone(chart, RESTING_BUDGET, ({ isEndless }) => isEndless) !== "exhausted",
    );
  return restless.get(chart) ?? true;
}

/** Each action that the machine can run and that may send something, with the event that leads to it, if only one can. */
export function sendingActions(part: { type: TypeDefinition }): [action: FlowNode, event?: string][] {
  const sends = (action?: TypeDefinition["actions"][number]): boolean =>
    Boolean(action?.emits?.length) || action?.unknown_sends !== undefined;
  const { states, actions } = part.type;
  if (states.length === 0 || !actions.some(sends)) return [];
  const { chart } = behaviorOf(part);
  const raised = new Set(actions.flatMap(({ raises = [] }) => raises));
  for (const { doneEvents } of chart.states) for (const event of doneEvents) raised.add(event);

  const found: ReturnType<typeof sendingActions> = [];
  for (const state of [chart.root, ...chart.states]) {
    for (const action of [...state.entry, ...state.exit]) found.push([action]);
    for (const { events, effects } of [...state.defaults, ...transitionsOf(state)]) {
      const isDirect =
        events.length > 0 &&
        chart.semantics.matching === "exact" &&
        !events.some((event) => raised.has(event)) &&
        state.beforeAny.length === 0;
      for (const action of effects) for (const event of isDirect ? events : [undefined]) found.push([action, event]);
    }
  }
  return found.filter(([{ action }]) => sends(action));
}

/** An emission, and the value that each of its guards must have. */
export interface Send {
  emission: Emission;
  guards: [name: string, value: boolean][];
}

/** What an action sends, in order. A plain `maybe` gets a guard of its own, named `ACTION sends KIND`. */
export function sendsOf({ name, action }: FlowNode): Send[] {
  const counts = new Map<string, number>();
  return (action?.emits ?? []).map((emission) => {
    const guards: Send["guards"] = [];
    for (const guard of emission.if ?? []) guards.push([guard, true]);
    for (const guard of emission.unless ?? []) guards.push([guard, false]);
    if (emission.maybe && guards.length === 0) {
      const count = (counts.get(emission.item_kind) ?? 0) + 1;
      counts.set(emission.item_kind, count);
      guards.push([`${name} sends ${emission.item_kind}${count > 1 ? ` (${count})` : ""}`, true]);
    }
    return { emission, guards };
  });
}
