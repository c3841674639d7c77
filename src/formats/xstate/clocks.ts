import { isParallel, type StateNodes, type XNode } from "./state-nodes.ts";

/** Counts what takes time in a machine, such as timers and services, and tells what can run together. */
export class Clocks {
  /** By state, those that run in it or inside it. */
  readonly #within = new Map<XNode, number>();
  readonly #ownOf: (node: XNode) => number;
  readonly #runAnywhere: boolean;

  /** With `runAnywhere`, there are some that belong to no state, as a delayed event does. */
  constructor(nodes: StateNodes, ownOf: (node: XNode) => number, runAnywhere: boolean) {
    this.#ownOf = ownOf;
    this.#runAnywhere = runAnywhere;
    for (const node of nodes.all.toReversed()) {
      const below = [...node.children.values()].reduce((sum, child) => sum + this.#count(child), 0);
      this.#within.set(node, below + ownOf(node));
    }
  }

  /** Whether any can run while this state is active, beside `own` of its own. */
  runBeside(node: XNode, own: number): boolean {
    if (this.#runAnywhere || this.#count(node) > own) return true;
    for (let inner = node; inner.parent; inner = inner.parent) {
      const { parent } = inner;
      if (isParallel(parent) ? this.#count(parent) > this.#count(inner) : this.#ownOf(parent) > 0) return true;
    }
    return false;
  }

  #count(node: XNode): number {
    return this.#within.get(node) ?? 0;
  }
}
