import { DONE_EVENT, ELSE_GUARD } from "../../model/bundle.ts";
import { groupBy } from "../../model/collections.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { InitialTransition, Machine, StateNode, Transition } from "../../model/machine.ts";
import { namePath } from "../../model/namespace.ts";

/** A transition on one event or on none, or an initial transition, as the machine's semantics read it. */
export interface Way {
  event?: string;
  guards: string[];
  isElse: boolean;
  priority: number;
  targets: StateNode[];
  effects: FlowNode[];
  label?: string;
  written?: Transition;
  /** An agent does not take it by itself. */
  neverFires?: boolean;
}

/** A machine with the rules of its format spelled out. The key `undefined` stands for the machine itself. */
export interface MachineRules {
  isFlat: boolean;
  isSketch: boolean;
  isAgent: boolean;
  /** A state's transitions apply in the states inside it. */
  inherits: boolean;
  /** An eventless transition waits for a step without an event, and for the final states inside its source. */
  eventlessWaits: boolean;
  children: Map<StateNode | undefined, StateNode[]>;
  /** In the order in which they are tried. */
  initials: Map<StateNode | undefined, Way[]>;
  /** By source and event, in the order in which they are tried. */
  ways: Map<StateNode, Map<string | undefined, Way[]>>;
}

export function machineRules(machine: Machine): MachineRules {
  const { semantics } = machine;
  const isFlat = semantics === "tg-model";
  const isSketch = semantics === "mermaid";
  const isAgent = semantics === "agent";
  const isPlain = isSketch || semantics === "bundle";
  const rank = ({ guards, isElse }: Way): number => (isElse ? 2 : Number((isPlain || isAgent) && guards.length === 0));
  const inOrder = (ways: Way[]): Way[] => ways.sort((a, b) => b.priority - a.priority || rank(a) - rank(b));

  const children = groupBy(machine.states, (state) => (isFlat ? undefined : state.parent));
  const initials: MachineRules["initials"] = new Map();
  for (const [parent, own] of groupBy(machine.initials, (initial) => (isFlat ? undefined : initial.parent)))
    initials.set(parent, inOrder(own.map((initial) => initialWay(initial, isSketch))));
  addImpliedInitials(initials, isPlain && !machine.noInheritance ? children : new Map());

  // Where states share a name, a transition out of one of them means the end of its own.
  const namesakes = groupBy(machine.states, ({ name }) => name);
  function meaningOwnEnd(way: Way): Way {
    const from = way.written?.from;
    if (!from || way.event !== DONE_EVENT + from.name || namesakes.get(from.name)?.length === 1) return way;
    return { ...way, event: DONE_EVENT + namePath(from).join(".") };
  }
  const ways: MachineRules["ways"] = new Map();
  const transitions = machine.transitions.filter(({ isRepeat }) => !isRepeat || isAgent);
  for (const [source, own] of groupBy(transitions, ({ from }) => from)) {
    const byEvent = groupBy(
      own.flatMap((transition) => waysOf(transition, isSketch, isAgent)).map(meaningOwnEnd),
      ({ event }) => event,
    );
    for (const [event, rivals] of byEvent)
      byEvent.set(event, source.kind === "fork" ? allAtOnce(rivals) : inOrder(rivals));
    ways.set(source, byEvent);
  }
  const inherits = !isAgent && !machine.noInheritance;
  return {
    isFlat,
    isSketch,
    isAgent,
    inherits,
    eventlessWaits: isPlain || isAgent || isFlat,
    children,
    initials,
    ways,
  };
}

function wayTo(targets: StateNode[], more?: Partial<Way>): Way {
  return { guards: [], isElse: false, priority: 0, targets, effects: [], ...more };
}

function withLabels(labels: readonly string[], guard: string | undefined): Pick<Way, "guards" | "isElse"> {
  const guards = labels.filter((label) => label.toLowerCase() !== ELSE_GUARD);
  return { guards: guard === undefined ? guards : [...guards, guard], isElse: guards.length < labels.length };
}

function initialWay({ targets, label, guard, effects }: InitialTransition, isSketch: boolean): Way {
  const conditions = [isSketch ? label : undefined, guard].filter((name) => name !== undefined);
  return wayTo(targets, { ...withLabels(conditions, undefined), effects, label });
}

function waysOf(written: Transition, isSketch: boolean, isAgent: boolean): Way[] {
  const { from, targets, events, guard, effects, definition } = written;
  // Nothing can rest in a choice, so a sketch's label there is no event.
  const isCondition = isSketch && from.kind !== "state" && from.kind !== "final";
  const { guards, isElse } = withLabels(isCondition ? events : [], guard);
  const { priority = 0, manual, intent, guard_value, origin } = definition;
  const isBare =
    events.length === 0 &&
    guard === undefined &&
    guard_value === undefined &&
    origin !== "timeout" &&
    origin !== "fallback";
  const neverFires = isAgent && (manual || isBare || (guard_value === false && !intent));
  const way = { guards, isElse: isElse || written.isElse, priority, effects, written, neverFires };
  return (isCondition || events.length === 0 ? [undefined] : events).map((event) => wayTo(targets, { ...way, event }));
}

function allAtOnce(branches: readonly Way[]): Way[] {
  const targets = [...new Set(branches.flatMap((branch) => branch.targets))];
  return [wayTo(targets, { event: branches[0]?.event, effects: branches.flatMap((branch) => branch.effects) })];
}

/** `levels` are those that start in their one state, if that has states inside it. */
function addImpliedInitials(initials: MachineRules["initials"], levels: MachineRules["children"]): void {
  const written = [...initials.keys()];
  for (const [parent, [only, other]] of levels) {
    const isLone = only && !other && levels.has(only);
    if (isLone && !initials.has(parent) && !parent?.definition.is_parallel) initials.set(parent, [wayTo([only])]);
  }
  // A machine whose one initial state is a nested one starts there.
  const [level, another] = written;
  if (level && !another && !initials.has(undefined)) initials.set(undefined, [wayTo([level])]);
}
