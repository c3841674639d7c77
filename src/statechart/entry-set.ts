import { append } from "../model/collections.ts";
import { type Chart, type ChartState, type ChartTransition, regionsOf } from "./chart.ts";
import type { Configuration } from "./configuration.ts";
import type { Holds } from "./context.ts";
import { chooseDefault, type Move, resolveHistories } from "./plan-move.ts";

export interface EntrySet {
  entering: Set<ChartState>;
  /** The history states that are passed through. */
  histories: ChartState[];
  /** The initial and default transitions that are taken, by the states that they are in. */
  defaults: Map<ChartState, ChartTransition[]>;
}

/** SCXML's `computeEntrySet`: the moves' targets, the states around them, and what entering those enters. */
export function entrySet(
  chart: Chart,
  moves: readonly Move[],
  history: Configuration["history"],
  holds: Holds,
): EntrySet {
  const result: EntrySet = { entering: new Set(), histories: [], defaults: new Map() };
  const { entering, histories, defaults } = result;
  /** The states whose inside is still to be settled, and those in which a child is entered already. */
  const open = new Set<ChartState>();
  const filled = new Set<ChartState>();

  function enter(written: ChartState[], domain: ChartState): void {
    const resolved = resolveHistories(chart, written, history, holds);
    for (const state of resolved?.histories ?? []) histories.push(state);
    for (const transition of resolved?.defaults ?? []) {
      const { source } = transition;
      append(defaults, source.kind === "history" ? (source.parent as ChartState) : source, transition);
    }
    for (const target of resolved?.targets ?? written) {
      let state = target.kind === "history" ? target.parent : target;
      for (; state?.parent && state !== domain; state = state.parent) {
        entering.add(state);
        if (state.children.length > 0) open.add(state);
        filled.add(state.parent);
      }
    }
    if (domain.isParallel || !filled.has(domain)) open.add(domain);
  }

  for (const { transition, domain } of moves) if (transition.targets.length > 0) enter(transition.targets, domain);
  for (const state of open) {
    const initial = filled.has(state) ? undefined : chooseDefault(state, holds);
    if (initial) {
      append(defaults, state, initial);
      enter(initial.targets, state);
    }
    if (state.isParallel) enter(regionsOf(state), state);
  }
  return result;
}
