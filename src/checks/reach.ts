import type { TypeDefinition } from "../model/bundle.ts";
import { statementsIn } from "../model/code/tree.ts";
import { withAncestors } from "../model/collections.ts";
import type { Machine, StateNode } from "../model/machine.ts";
import { declaredKind } from "../model/values.ts";
import { type Chart, type ChartState, transitionsOf } from "../statechart/chart.ts";
import { domainOf } from "../statechart/plan-move.ts";
import { possibleStates } from "../statechart/possible-states.ts";
import { adoptBehavior } from "../system/behavior.ts";
import { Budget } from "../system/search/budget.ts";
import { spaceAlone } from "../system/search/explorer.ts";
import { DEFAULT_EXPLORE_LIMITS } from "../system/search/limits.ts";
import { loneSystem } from "../system/system.ts";
import { statesEnteredBy } from "./entered-states.ts";

/** What the checks may say of where a machine can go. */
export interface Reach {
  /** The model says where the machine starts. Otherwise no state is called unreachable. */
  hasStart: boolean;
  /** The model leaves open what happens in places, and the engine has had to choose. */
  isOpen: boolean;
  /** A state that is not among these is entered by no run. */
  states: ReadonlySet<ChartState>;
  /** The model's states that no run enters, less those that are only a box around one that some run does. */
  unreachable: ReadonlySet<StateNode>;
  /** Where some state is unreachable, the targets of the states that are reached. */
  targets: ReadonlySet<StateNode>;
  /** For each parallel state, the regions from which a transition leaves all of it. */
  leftFrom: ReadonlyMap<ChartState, ReadonlySet<ChartState>>;
  /** The states that are entered with nothing to say where inside them to begin. */
  withoutInitial: ReadonlySet<ChartState>;
}

const WORK_A_STATE = 20_000;
const MOST_WORK = 30_000_000;

export function reachOf(
  type: TypeDefinition,
  machine: Machine,
  chart: Chart,
  ambiguities: ReadonlyMap<unknown, { severity: string }[]>,
  enteredFromAbove: readonly string[] = [],
): Reach {
  const isAmbiguous = [...ambiguities.values()].flat().some(({ severity }) => severity === "error");
  const { root, semantics } = chart;
  // A sketch's one `[*]` may be that of a composite state, and then says nothing of where the whole begins.
  const isGuessed = semantics.isSketch && root.children.length > 1 && machine.initials.every(({ parent }) => parent);
  const hasStart = root.defaults.length > 0 && !isGuessed;
  const entered = new Set([
    ...enteredFromAbove,
    ...statesEnteredBy(
      machine,
      "",
      machine.states.map(({ name }) => name),
    ),
  ]);
  const from =
    entered.size > 0 ? [root, ...machine.states.filter(({ name }) => entered.has(name)).map(chart.stateOf)] : undefined;
  const possible = possibleStates(chart, { from });
  const lacksInitial = semantics.nesting === "inherits" && [...possible.withoutInitial].some((state) => state !== root);
  const meant = lacksInitial ? possibleStates(chart, { guessesInitials: true }) : possible;
  // Where the model leaves open what happens, the engine's own choice must not be held against a state.
  const isOpen = semantics.isSketch || isAmbiguous || lacksInitial;
  // Variables can have other values in each part, so what they rule out is told of the parts. So is what time rules out.
  const isWorthRunning =
    hasStart &&
    !isOpen &&
    !from &&
    !type.variables?.length &&
    machine.timers.length === 0 &&
    !isPlainGraph(chart, machine) &&
    isToldAlone(machine);
  if (isWorthRunning) adoptBehavior(type, machine, chart);
  const states = isWorthRunning ? narrowed(type, chart, possible.states) : possible.states;
  const nodes = [...(lacksInitial ? meant.states : states)].map(({ node }) => node);
  const used = withAncestors(nodes.filter((node) => node !== undefined));
  const unreachable = new Set(hasStart ? machine.states.filter((state) => !used.has(state)) : []);
  return {
    hasStart,
    isOpen,
    states,
    unreachable,
    targets: new Set(
      unreachable.size > 0 ? machine.transitions.flatMap(({ from, targets }) => (used.has(from) ? targets : [])) : [],
    ),
    leftFrom: regionsThatLeave(chart, states),
    withoutInitial: meant.withoutInitial,
  };
}

/**
 * Whether running the machine alone shows all that it can do. Other parts may send it an `internal` event, or data that
 * no input has. And in XState a raised event that always goes first is an ordinary way to choose, and no error.
 */
function isToldAlone({ semantics, events, actions, statements }: Machine): boolean {
  if (semantics === "scxml") return true;
  if (semantics === "xstate") {
    const raisesInCode = statementsIn([...statements.values()].flatMap(({ tree }) => tree)).some(
      ({ op }) => op === "raise",
    );
    return !raisesInCode && !actions.some(({ action }) => action?.raises);
  }
  return ![...events.values()].some((event) => event.internal || event.fields || declaredKind(event));
}

/** In such a machine every path of arrows can be run, so running it would tell nothing new. */
function isPlainGraph({ root, states, semantics }: Chart, { actions, transitionGuards, events }: Machine): boolean {
  const isPlain = (state: ChartState): boolean =>
    state.parent === root &&
    (state.kind === "state" || state.kind === "final") &&
    [...state.on.values()].every((rivals) => rivals.length === 1);
  const actsByItself =
    transitionGuards.some(({ condition }) => condition) ||
    actions.some(({ action }) => action?.raises || action?.do) ||
    [...events.values()].some(({ internal }) => internal);
  return (
    semantics.eventless === "on-request" && semantics.precedence !== "agent" && !actsByItself && states.every(isPlain)
  );
}

/** The states that runs really enter, if running the machine can tell within its budget. */
function narrowed(type: TypeDefinition, chart: Chart, possible: ReadonlySet<ChartState>): ReadonlySet<ChartState> {
  const budget = new Budget(DEFAULT_EXPLORE_LIMITS).allow(Math.min(MOST_WORK, WORK_A_STATE * chart.states.length));
  const space = spaceAlone(loneSystem({ id: "", name: "", type }), budget);
  const seen = space.observations.seenIn(space.system.top);
  const left = [...possible];
  const hasSeenAll = (): boolean => {
    while (left.length > 0 && seen.has(left.at(-1) as ChartState)) left.pop();
    return left.length === 0;
  };
  space.skim(hasSeenAll);
  const isTold = space.isWhole && space.observations.raises.size === 0 && !hasSeenAll();
  return isTold ? new Set(chart.states.filter((state) => seen.has(state))) : possible;
}

function regionsThatLeave(chart: Chart, reached: ReadonlySet<ChartState>): Reach["leftFrom"] {
  const leftFrom = new Map<ChartState, Set<ChartState>>();
  if (!chart.states.some((state) => state.isParallel)) return leftFrom;
  for (const transition of [...reached].flatMap(transitionsOf).filter(({ targets }) => targets.length > 0)) {
    const domain = domainOf(chart, transition, transition.targets);
    for (let state = transition.source; state !== domain && state.parent; state = state.parent) {
      if (state.parent.isParallel) leftFrom.set(state.parent, (leftFrom.get(state.parent) ?? new Set()).add(state));
    }
  }
  return leftFrom;
}
