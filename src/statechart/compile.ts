import { DONE_EVENT, ELSE_GUARD } from "../model/bundle.ts";
import { groupBy } from "../model/collections.ts";
import type { Machine, StateNode, Transition } from "../model/machine.ts";
import { findRivals } from "../model/machine.ts";
import { shownName } from "../model/namespace.ts";
import { orderAgentTransitions } from "./agent-transitions.ts";
import type { Chart, ChartState, ChartTransition } from "./chart.ts";
import { adopt, isTransient, newState, newTransition, transitionsOf } from "./chart.ts";
import { connectJoins } from "./joins.ts";
import { orderTransitions } from "./order-transitions.ts";
import type { Semantics } from "./semantics.ts";
import { semanticsOf } from "./semantics.ts";

/** Turns a machine into a chart, with all that its semantics decide before any event has come. */
export function compile(machine: Machine): Chart {
  const semantics = semanticsOf(machine);
  const root = newState("", "state");
  const byIndex = machine.states.map((node) => newState(shownName(node), node.kind, node));
  const stateOf = (node: StateNode): ChartState => byIndex[node.index] as ChartState;
  const isFlat = semantics.nesting === "draws";

  for (const node of machine.states) {
    const state = stateOf(node);
    adopt(node.parent && !isFlat ? stateOf(node.parent) : root, state);
    if (isFlat) continue;
    state.isParallel = node.definition.is_parallel ?? false;
    state.entry = node.entry;
    state.exit = node.exit;
  }
  for (const { parent, targets, label, guard, effects } of machine.initials) {
    const source = parent && !isFlat ? stateOf(parent) : root;
    const guards = [semantics.isSketch ? label : undefined, guard].filter((name) => name !== undefined);
    source.defaults.push(newTransition(source, targets.map(stateOf), { guards, effects }));
  }

  const declared = machine.transitions.map((transition) => toChartTransition(transition, stateOf, semantics));
  const transitions = connectJoins(
    declared.filter(({ written }) => !written?.isRepeat || semantics.precedence === "agent"),
  );
  const states = numberStates(root);
  for (const [source, own] of groupBy(transitions, (transition) => transition.source)) {
    if (semantics.precedence === "agent" && source.node) orderAgentTransitions(source, own);
    else orderTransitions(source, own, semantics);
  }
  addImpliedDefaults(root, states, semantics);
  markEnds(states, transitions);

  const forksOnOneLevel = ({ targets }: ChartTransition): boolean =>
    Boolean(findRivals(targets, (state) => state.isParallel));
  return {
    semantics,
    root,
    states,
    stateOf,
    hasFlatFork: states.some((state) => state.kind === "fork" && transitionsOf(state).some(forksOnOneLevel)),
    hasHistory: states.some((state) => state.kind === "history"),
    longestCooldown: transitions.reduce((longest, { cooldown }) => Math.max(longest, cooldown), 0),
    mostMicrosteps: 100 + 4 * transitions.length,
  };
}

function toChartTransition(written: Transition, stateOf: Chart["stateOf"], { isSketch }: Semantics): ChartTransition {
  const source = stateOf(written.from);
  const guards = written.guard === undefined ? [] : [written.guard];
  // Nothing can rest in a choice, so a sketch's label there is no event.
  const isCondition = isSketch && (isTransient(source) || source.kind === "history");
  const conditions = isCondition ? written.events.filter((label) => label.toLowerCase() !== ELSE_GUARD) : [];
  return newTransition(source, written.targets.map(stateOf), {
    events: isCondition ? [] : written.events,
    guards: [...conditions, ...guards],
    priority: written.definition.priority,
    isInternal: written.isInternal,
    effects: written.effects,
    written,
  });
}

/** Returns the states below `root` in document order. */
function numberStates(root: ChartState): ChartState[] {
  const states: ChartState[] = [];
  function visit(state: ChartState): void {
    for (const child of state.children) {
      child.order = states.push(child);
      visit(child);
    }
    state.last = states.length;
  }
  visit(root);
  return states;
}

function addImpliedDefaults(root: ChartState, states: readonly ChartState[], { entersLoneState }: Semantics): void {
  const written = states.filter((state) => state.defaults.length > 0 && state.kind !== "history");
  for (const state of entersLoneState ? [root, ...states] : []) {
    const [only] = state.children;
    const isLone = only && state.children.length === 1 && only.children.length > 0;
    if (isLone && state.defaults.length === 0 && !state.isParallel) state.defaults.push(newTransition(state, [only]));
  }
  // A machine whose one initial state is a nested one starts there.
  const [level, ...others] = written;
  if (level && others.length === 0 && root.defaults.length === 0) root.defaults.push(newTransition(root, [level]));
}

function markEnds(states: readonly ChartState[], transitions: readonly ChartTransition[]): void {
  if (!states.some((state) => state.kind === "final")) return;
  const events = new Set(transitions.flatMap((transition) => transition.events));
  for (const state of states.toReversed()) {
    state.canEnd = state.children.some((child) => child.kind === "final" || (state.isParallel && child.canEnd));
    const doneEvent = DONE_EVENT + state.node?.name;
    if (events.has(doneEvent)) state.doneEvent = doneEvent;
  }
}
