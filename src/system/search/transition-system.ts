import type { Offer } from "../running/runner.ts";

/** One way to take one step. */
export interface Move {
  /** Absent for the start. */
  offer?: Offer;
  /** For each question that the step puts, the place of the answer among its options. */
  picks: readonly number[];
}

/** Is told where steps lead. `there` is valid only during the call. */
export interface Sink {
  /**
   * `isCertain`: the step leads there whichever way its opaque choices go. `isIdle`: it is a timer's, and has done nothing
   * but start that again.
   */
  add(there: Int32Array, isCertain: boolean, isIdle?: boolean): void;
}

/**
 * All that a search knows of what it searches. A configuration is a key of `words` numbers. What watches a run, as a
 * scenario does, adds words of its own to those of the parts.
 */
export interface TransitionSystem {
  readonly words: number;
  /** The successors come in this many lots, so that a search can break off between two. */
  readonly inputs: number;
  /** Where this is set, only the lots that it gives can have successors there. */
  readonly lotsAt?: (here: Int32Array) => readonly number[];
  initial(sink: Sink): void;
  /** It may change `here` while it works, and leaves it as it was. A step that is sure to change nothing is left out. */
  successors(here: Int32Array, input: number, sink: Sink): void;
  /** The move of this lot that leads there, and a certain one if there is one. Without `here`, that of a start. */
  moveTo(here: Int32Array | undefined, input: number, there: Int32Array): Move;
}

export function isSameKey(a: Int32Array, b: Int32Array): boolean {
  for (let word = 0; word < a.length; word++) if (a[word] !== b[word]) return false;
  return true;
}
