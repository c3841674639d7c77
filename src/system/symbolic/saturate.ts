import type { Flows, Lot } from "./flows.ts";
import { EMPTY, END, type Node } from "./sets.ts";

/** One stage of closing a node: what a lot's steps have made of the last, and that with its children closed. */
export interface Gain {
  /** Absent in the first stage, which only closes the children. */
  lot?: Lot;
  grown: Node;
  closed: Node;
}

/**
 * Closes a set under the steps of all inputs, from the bottom up: each node is closed under those that use no higher
 * level before the one above it takes any. That keeps the diagram near its final size all along (Ciardo, Lüttgen and
 * Siminiceanu, "Saturation: an efficient iteration strategy for symbolic state-space generation"). It can be broken off,
 * and keeps what it has closed for the next try.
 */
export class Saturation {
  /** The highest node that it is working on. */
  current: Node = EMPTY;
  readonly #flows: Flows;
  readonly #take: (lot: Lot, node: Node) => Node;
  /** By level: the lots whose top it is, and what its nodes have been closed to. */
  readonly #lots: Set<Lot>[];
  readonly #closed: Map<Node | string, Node>[];
  readonly #gains?: Map<Node, Gain[]>;
  #hasRisen = false;

  /** `take` gives where a lot's steps lead from a node of its top level. `gains` is given the stages of each node. */
  constructor(flows: Flows, lots: readonly Lot[], take: (lot: Lot, node: Node) => Node, gains?: Map<Node, Gain[]>) {
    this.#gains = gains;
    this.#flows = flows;
    this.#take = take;
    this.#lots = Array.from({ length: flows.sets.levels }, () => new Set());
    this.#closed = this.#lots.map(() => new Map());
    for (const lot of lots) this.#lots[lot.top]?.add(lot);
  }

  /** With `within`, no step leaves that set. */
  close(set: Node, within?: Node): Node {
    this.#flows.onRise = (lot, from) => {
      this.#lots[from]?.delete(lot);
      this.#lots[lot.top]?.add(lot);
      for (let level = 0; level <= lot.top; level++) this.#closed[level]?.clear();
      this.#hasRisen = true;
    };
    let closed = set;
    do {
      this.#hasRisen = false;
      closed = this.#close(closed, within);
    } while (this.#hasRisen);
    return closed;
  }

  #close(node: Node, within: Node | undefined): Node {
    if (node === EMPTY || node === END) return node;
    const { sets, above } = this.#flows;
    const level = sets.levelOf(node);
    const closed = this.#closed[level] as Map<Node | string, Node>;
    const keyOf = (each: Node): Node | string => (within === undefined ? each : `${each} ${within}`);
    const known = closed.get(keyOf(node));
    if (known !== undefined) return known;
    const closeChild = (child: Node, value: number): Node => {
      above[level] = value;
      return this.#close(child, within && sets.child(within, value));
    };

    let result = sets.map(node, closeChild);
    const gains: Gain[] = [{ grown: node, closed: result }];
    const taken = new Map<Lot, Node>();
    for (let before = EMPTY; before !== result; ) {
      before = result;
      for (const lot of this.#lots[level] as Set<Lot>) {
        while (lot.top === level && taken.get(lot) !== result) {
          if (this.current === EMPTY || level <= sets.levelOf(this.current)) this.current = result;
          taken.set(lot, result);
          const reached = this.#take(lot, result);
          const grown = sets.union(result, within === undefined ? reached : sets.both(reached, within));
          if (grown === result) continue;
          result = sets.map(grown, closeChild);
          gains.push({ lot, grown, closed: result });
        }
      }
    }
    this.#gains?.set(node, gains);
    closed.set(keyOf(node), result).set(keyOf(result), result);
    return result;
  }
}
