import type { StateNode } from "../model/machine.ts";
import type { Chart, ChartState } from "./chart.ts";

/** All that a machine remembers between two steps. It is never changed: a step makes a new one. */
export interface Configuration {
  /** In document order. */
  active: readonly ChartState[];
  /** What each history state will restore. */
  history: ReadonlyMap<ChartState, readonly ChartState[]>;
  /** The last transitions' targets, newest first, as far back as a cooldown looks. */
  recent: readonly ChartState[];
}

export const NOT_STARTED: Configuration = { active: [], history: new Map(), recent: [] };

export function fullGuardName(name: string, place?: string): string {
  return place === undefined ? name : `${place}: ${name}`;
}

/** The states' names, as answers list them. One that stands for the machine itself is always active, and is left out. */
export function namesOf(states: readonly ChartState[]): string[] {
  return states.filter(({ node }) => !node?.definition.is_machine).map(({ name }) => name);
}

/** Whether a state is active, or is drawn around one that is. */
export function isIn(
  { semantics, stateOf }: Pick<Chart, "semantics" | "stateOf">,
  active: readonly ChartState[],
  state: StateNode,
): boolean {
  if (semantics.nesting !== "draws") return isActive(active, stateOf(state));
  const liesIn = (node?: StateNode): boolean => node !== undefined && (node === state || liesIn(node.parent));
  return active.some(({ node }) => liesIn(node));
}

/** Equal configurations of one chart have equal keys. */
export function configurationKey({ active, history, recent }: Configuration): string {
  const list = (states: readonly ChartState[]): string => states.map((state) => state.order).join();
  const remembered = [...history].map(([state, states]) => `${state.order}:${list(states)}`).sort();
  return `${list(active)} ${list(recent)} ${remembered.join(" ")}`;
}

/** Where the first active state at or after this place in document order stands. */
export function indexFrom(active: readonly ChartState[], order: number): number {
  let low = 0;
  let high = active.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((active[middle] as ChartState).order < order) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function isActive(active: readonly ChartState[], state: ChartState): boolean {
  return active[indexFrom(active, state.order)] === state;
}

export function activeInside(active: readonly ChartState[], state: ChartState): ChartState[] {
  return active.slice(indexFrom(active, state.order + 1), indexFrom(active, state.last + 1));
}

export function activeChildren(active: readonly ChartState[], state: ChartState): ChartState[] {
  return activeInside(active, state).filter(({ parent }) => parent === state);
}

/** Whether the state at this index of a list in document order has none of the list inside it. */
export function isInnermost(state: ChartState, index: number, states: readonly ChartState[]): boolean {
  return states[index + 1]?.parent !== state;
}

/** Whether the machine has ended, and takes no more events. */
export function hasStopped({ whole, semantics }: Chart, active: readonly ChartState[]): boolean {
  if (whole) return whole.canEnd && hasEndedInside(active, whole, () => true);
  return semantics.exitsAtEnd && active[0]?.kind === "final";
}

/** Whether the machine inside an active state has ended. `counts` says which regions of a parallel state must. */
export function hasEndedInside(
  active: readonly ChartState[],
  state: ChartState,
  counts: (region: ChartState) => boolean,
): boolean {
  const children = activeChildren(active, state);
  const hasEnded = (child: ChartState): boolean =>
    child.kind === "final" || (state.isParallel && (!counts(child) || hasEndedInside(active, child, counts)));
  return children.length > 0 && children.every(hasEnded);
}
