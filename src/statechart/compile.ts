import { ELSE_GUARD } from "../model/bundle.ts";
import { groupBy } from "../model/collections.ts";
import { findRivals, type Machine, type StateNode, type Transition } from "../model/machine.ts";
import { shownName } from "../model/namespace.ts";
import { orderAgentTransitions } from "./agent-transitions.ts";
import {
  addStopover,
  adopt,
  type Chart,
  type ChartState,
  type ChartTransition,
  childHolding,
  isTransient,
  newState,
  newTransition,
  transitionsOf,
} from "./chart.ts";
import { traceBranches } from "./flat-forks.ts";
import { connectJoins } from "./joins.ts";
import { awaitEnds, markEnds } from "./mark-ends.ts";
import { hearing, takersAmong } from "./match-events.ts";
import { placeInlineGuards } from "./name-guards.ts";
import { orderRivals, orderTransitions } from "./order-transitions.ts";
import { type Semantics, semanticsOf } from "./semantics.ts";

/** Room for loops that count, and for those that a guard ends after some rounds. */
const SPARE_MICROSTEPS = { withVariables: 50_000, without: 1000 };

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
  for (const { parent, targets, label, guard, condition, effects } of machine.initials) {
    const source = parent && !isFlat ? stateOf(parent) : root;
    const conditions = [semantics.isSketch ? label : undefined, guard].filter((name) => name !== undefined);
    source.defaults.push(
      newTransition(source, targets.map(stateOf), { ...asGuards(conditions), condition, effects, label }),
    );
  }

  const declared = machine.transitions
    .filter(({ isRepeat }) => !isRepeat || semantics.precedence === "agent")
    .map((transition) => toChartTransition(transition, stateOf, semantics));
  placeInlineGuards(declared);
  const all = [...declared, ...declared.filter(leavesByHistory).map(addWayOut)];
  if (semantics.triesOnce) awaitEnds(all);
  const transitions = connectJoins(all);
  const states = numberStates(root);
  markEnds(states, transitions, machine.semantics);
  for (const [source, own] of groupBy(transitions, (transition) => transition.source)) {
    if (semantics.precedence === "agent" && source.node) orderAgentTransitions(source, own);
    else orderTransitions(source, own, semantics);
  }
  for (const state of [root, ...states]) orderRivals(state.defaults, semantics);
  addImpliedDefaults(root, states, semantics);

  const forksOnOneLevel = ({ targets }: ChartTransition): boolean =>
    Boolean(findRivals(targets, (state) => state.isParallel));
  const chart: Chart = {
    semantics,
    root,
    whole: root.children.find(({ node }) => node?.definition.is_machine),
    states,
    stateOf,
    hasFlatFork: states.some((state) => state.kind === "fork" && transitionsOf(state).some(forksOnOneLevel)),
    hasHistory: states.some((state) => state.kind === "history"),
    longestCooldown: transitions.reduce((longest, { cooldown }) => Math.max(longest, cooldown), 0),
    hears: hearing(transitions, semantics),
    hasTransient: states.some(isTransient),
    takersOf: takersAmong([root, ...states], semantics),
    mostMicrosteps: SPARE_MICROSTEPS[machine.variables.size > 0 ? "withVariables" : "without"] + 4 * transitions.length,
  };
  if (chart.hasFlatFork) traceBranches(chart);
  return chart;
}

function asGuards(conditions: readonly string[]): Pick<ChartTransition, "guards" | "isElse"> {
  const guards = conditions.filter((condition) => condition.toLowerCase() !== ELSE_GUARD);
  return { guards, isElse: guards.length < conditions.length };
}

function leavesByHistory({ source, events, targets }: ChartTransition): boolean {
  const isOutside = (target: ChartState): boolean => !childHolding(source.parent as ChartState, target);
  return source.kind === "history" && events.length === 0 && targets.some(isOutside);
}

/** A history state's default is taken while its parent is entered. To lead out of that, it needs a second move. */
function addWayOut(fallback: ChartTransition): ChartTransition {
  const wayOut = addStopover(fallback.source.parent as ChartState, fallback.source.name, fallback.targets);
  fallback.targets = [wayOut.source];
  return wayOut;
}

function toChartTransition(written: Transition, stateOf: Chart["stateOf"], { isSketch }: Semantics): ChartTransition {
  const source = stateOf(written.from);
  const guards = written.guard === undefined ? [] : [written.guard];
  // Nothing can rest in a choice, so a sketch's label there is no event.
  const isCondition = isSketch && (isTransient(source) || source.kind === "history");
  const labels = asGuards(isCondition ? written.events : []);
  return newTransition(source, written.targets.map(stateOf), {
    events: isCondition ? [] : eventsOf(written),
    guards: [...labels.guards, ...guards],
    condition: written.condition,
    isElse: written.isElse || labels.isElse,
    place: isCondition ? source.name : undefined,
    priority: written.definition.priority,
    isInternal: written.isInternal,
    effects: written.effects,
    written,
  });
}

function eventsOf({ events, timer }: Transition): string[] {
  return timer ? [...new Set([timer.event, ...(timer.isUnnamed ? [] : events)])] : events;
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
