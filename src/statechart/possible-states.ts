import { type Chart, type ChartState, type ChartTransition, NO_EVENT, newTransition, regionsOf } from "./chart.ts";
import { joinOf } from "./joins.ts";
import { domainOf } from "./plan-move.ts";

export interface PossibleStates {
  /** Every state that some run enters is among these. */
  states: Set<ChartState>;
  /** Those that are entered as a whole, though nothing says where inside them to begin. */
  withoutInitial: Set<ChartState>;
}

export interface Assumptions {
  /** Where to begin. By default the machine starts by itself. */
  from?: ChartState[];
  /** By default, every event is. */
  isOffered?(event: string): boolean;
  /** A state with no initial state may begin in any of its children, as its author presumably meant. */
  guessesInitials?: boolean;
}

/**
 * An upper bound on what a machine can reach, in time that grows only with its size. It takes each transition of each
 * possible state, and never asks which states can be active together.
 */
export function possibleStates(chart: Chart, { from, isOffered, guessesInitials }: Assumptions = {}): PossibleStates {
  const states = new Set<ChartState>();
  const withoutInitial = new Set<ChartState>();
  /** The states that may be entered with no target inside them. */
  const whole = new Set<ChartState>();
  /** The states whose shallow history may be entered. It enters the child that it restores as a whole. */
  const restored = new Set<ChartState>();
  /** Each parallel state's regions that have not been entered as a whole beside another. */
  const regionsLeft = new Map<ChartState, ChartState[]>();
  const pending: ChartTransition[] = [];

  function enterRegionsBeside(parallel: ChartState, holders: ReadonlySet<ChartState>): void {
    const regions = regionsLeft.get(parallel) ?? regionsOf(parallel);
    regionsLeft.set(
      parallel,
      regions.filter((region) => holders.has(region)),
    );
    for (const region of regions) if (!holders.has(region)) enterWhole(region);
  }

  function follow(state: ChartState): void {
    for (const transition of [...state.beforeAny, ...state.afterAny]) pending.push(transition);
    for (const [event, transitions] of state.on) {
      if (event !== NO_EVENT && isOffered?.(event) === false) continue;
      const certain = transitions.find((each) => each.guards.length === 0 && each.cooldown === 0 && !joinOf(each));
      for (const each of transitions) if (!certain || each.priority >= certain.priority) pending.push(each);
    }
  }

  function reach(state: ChartState): void {
    if (states.has(state)) return;
    states.add(state);
    if (chart.semantics.nesting === "inherits") follow(state);
    if (state.parent && restored.has(state.parent)) enterWhole(state);
  }

  function enterWhole(state: ChartState): void {
    if (whole.has(state)) return;
    whole.add(state);
    reach(state);
    const { parent, children, defaults, isParallel, kind } = state;
    for (const transition of defaults)
      pending.push(kind === "history" ? transition : { ...transition, isInternal: true });
    if (kind === "history" && parent) {
      if (defaults.length === 0 || defaults.some(({ targets }) => targets.some((each) => each.kind === "history")))
        enterWhole(parent);
      if (state.node?.definition.deep) return;
      restored.add(parent);
      for (const child of parent.children) if (states.has(child)) enterWhole(child);
    } else if (isParallel && children.length > 0) enterRegionsBeside(state, new Set());
    else if (defaults.length === 0 && children.length > 0) {
      withoutInitial.add(state);
      if (guessesInitials && parent) for (const child of children) enterWhole(child);
    }
    // Without inheritance, a state's transitions apply only while it is the innermost one.
    if (chart.semantics.nesting !== "inherits" && (defaults.length === 0 || defaults.some(leadsToHistory)))
      follow(state);
  }

  pending.push(newTransition(chart.root, from ?? [chart.root], { isInternal: true }));
  for (let transition = pending.pop(); transition; transition = pending.pop()) {
    const { targets } = transition;
    const domain = domainOf(chart, transition, targets);
    const holders = new Set<ChartState>();
    for (const target of targets) {
      for (let state = target; state !== domain && state.parent; state = state.parent) holders.add(state);
    }
    for (const state of targets.length > 0 ? [domain, ...holders] : []) {
      if (state.parent) reach(state);
      if (state.isParallel) enterRegionsBeside(state, holders);
    }
    for (const target of targets) enterWhole(target);
  }
  states.delete(chart.root);
  return { states, withoutInitial };
}

function leadsToHistory({ targets }: ChartTransition): boolean {
  return targets.some(({ kind }) => kind === "history");
}
