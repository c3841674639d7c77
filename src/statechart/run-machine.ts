import type { StateNode, Transition } from "../model/resolve-machine.ts";
import { defaultChildren, isTransient, lineage, type Statechart } from "./statechart.ts";

export type Outcome = "fired" | "no_match" | "guard_failed";
type Holds = (guard: string) => boolean;

/** Choices that lead only to each other would never come to rest. */
const MOST_PASSES = 100;

/** One run of a machine. */
export class Run {
  readonly #chart: Statechart;
  readonly #active = new Set<StateNode>();
  /** The child that each state was last in, for its history state. */
  readonly #last = new Map<StateNode | undefined, StateNode>();

  constructor(chart: Statechart, start: readonly StateNode[]) {
    this.#chart = chart;
    this.#enter(start);
  }

  copy(): Run {
    const copy = new Run(this.#chart, [...this.#active]);
    for (const [parent, child] of this.#last) copy.#last.set(parent, child);
    return copy;
  }

  /** Each state comes before those inside it. */
  get active(): StateNode[] {
    const children = (parent?: StateNode): StateNode[] =>
      [...this.#active].filter((state) => state.parent === parent).sort((a, b) => a.index - b.index);
    const below = (parent?: StateNode): StateNode[] => children(parent).flatMap((state) => [state, ...below(state)]);
    return below();
  }

  /** Offers one event, or none, to every active region. Returns the transitions taken. */
  step(event: string | undefined, holds: Holds): { outcome: Outcome; taken: Transition[] } {
    const taken: Transition[] = [];
    // A machine can start in a choice, which waits for the first step's guards.
    this.#passThrough(holds, taken);
    let outcome: Outcome = "no_match";
    const exited = new Set<StateNode>();
    for (const leaf of this.#leaves()) {
      if (exited.has(leaf)) continue;
      const sources = this.#chart.inherits ? lineage(leaf) : [leaf];
      const offered = sources
        .flatMap(this.#chart.leaving)
        .filter((each) => each.definition.event === event && this.#isOpen(each));
      const chosen = best(offered, holds);
      if (offered.length > 0 && outcome === "no_match") outcome = "guard_failed";
      if (!chosen) continue;
      outcome = "fired";
      for (const state of this.#take([chosen], taken)) exited.add(state);
    }
    this.#passThrough(holds, taken);
    return { outcome: taken.length > 0 && event === undefined ? "fired" : outcome, taken };
  }

  #leaves(): StateNode[] {
    const parents = new Set([...this.#active].map((state) => state.parent));
    return this.active.filter((state) => !parents.has(state));
  }

  /** A join opens once every state that leads to it is active. */
  #isOpen({ to }: Transition): boolean {
    return (
      to.definition.kind !== "join" ||
      this.#chart.entering(to).every(({ from }) => this.#active.has(from)) ||
      !this.#isSplit()
    );
  }

  #isSplit(): boolean {
    return [...this.#active].some((state) => state.definition.is_parallel);
  }

  #passThrough(holds: Holds, taken: Transition[]): void {
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      const moves = this.#leaves()
        .filter(isTransient)
        .some((state) => this.#leave(state, holds, taken));
      if (!moves) return;
    }
  }

  #leave(state: StateNode, holds: Holds, taken: Transition[]): boolean {
    const ways = this.#chart.leaving(state).filter((transition) => transition.definition.event === undefined);
    const { kind } = state.definition;
    const remembered = kind === "history" ? this.#last.get(state.parent) : undefined;
    if (remembered || (kind === "history" && ways.length === 0)) {
      this.#active.delete(state);
      this.#enter(remembered ? [remembered] : []);
      return true;
    }
    const chosen = kind === "fork" ? ways : [best(ways, holds)].filter((way) => way !== undefined);
    if (chosen.length > 0) this.#take(chosen, taken);
    return chosen.length > 0;
  }

  /** Takes transitions that share their source. Returns the states that were left. */
  #take(transitions: readonly Transition[], taken: Transition[]): StateNode[] {
    const exited = transitions.flatMap(({ from, to }) => {
      // The innermost state that holds both ends is not left, unless the move goes from one of its regions to another.
      const around = lineage(to).slice(1);
      const outermost = lineage(from).find(
        ({ parent }) => !parent || (around.includes(parent) && !parent.definition.is_parallel),
      );
      return [...this.#active].filter((state) => lineage(state).includes(outermost as StateNode));
    });
    for (const state of exited) {
      this.#active.delete(state);
      if (!isTransient(state)) this.#last.set(state.parent, state);
    }
    this.#enter(transitions.map((transition) => transition.to));
    taken.push(...transitions);
    return exited;
  }

  #enter(targets: readonly StateNode[]): void {
    for (const state of targets.flatMap(lineage)) this.#active.add(state);
    const occupied = new Set([...this.#active].map((state) => state.parent));
    for (const state of this.#active) {
      if (!state.definition.is_parallel && occupied.has(state)) continue;
      for (const child of defaultChildren(this.#chart, state)) this.#active.add(child);
    }
  }
}

/** Of those whose guard holds: the highest priority, then the innermost, then one with a guard, then the first declared. */
function best(offered: readonly Transition[], holds: Holds): Transition | undefined {
  const rank = ({ from, definition: { priority = 0, guard } }: Transition): number[] => [
    priority,
    lineage(from).length,
    guard && guard !== "else" ? 1 : 0,
  ];
  const beats = (a: number[], b: number[]): boolean =>
    (a.map((value, index) => value - (b[index] ?? 0)).find(Boolean) ?? 0) > 0;
  let winner: Transition | undefined;
  for (const transition of offered) {
    const { guard } = transition.definition;
    if ((guard === undefined || holds(guard)) && (!winner || beats(rank(transition), rank(winner))))
      winner = transition;
  }
  return winner;
}
