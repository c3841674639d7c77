import { type Expression, joined } from "../../model/code/tree.ts";
import type { Slots } from "../running/slots.ts";
import { Fork } from "./legs.ts";
import type { SetSearch } from "./set-search.ts";
import { EMPTY, type Node } from "./sets.ts";

/** Those of the set that pass a test. That is run once for each combination of the slots that it reads. */
export function passing(search: SetSearch, slots: Slots, set: Node, passes: (here: Int32Array) => boolean): Node {
  const { sets, order } = search;
  const root = new Fork();
  const passed = new Set<Fork>();
  function learn(values: Int32Array): void {
    const used = new Set<number>();
    slots.used = used;
    const result = passes(search.keyOf(values));
    slots.used = undefined;
    let fork = root;
    for (const slot of used) {
      fork.level = order.indexOf(slot);
      fork = fork.at(values[fork.level] as number);
    }
    fork.legs = [];
    if (result) passed.add(fork);
  }
  function follow(fork: Fork, here: Node): Node {
    if (fork.level === undefined && !fork.legs) learn(sets.pick(here, new Int32Array(sets.levels)));
    const { level } = fork;
    if (level === undefined) return passed.has(fork) ? here : EMPTY;
    return sets
      .valuesAt(here, level)
      .reduce((all, value) => sets.union(all, follow(fork.at(value), sets.select(here, level, value))), EMPTY);
  }
  return set === EMPTY ? EMPTY : follow(root, set);
}

/** What `holding` needs to know of the pieces of a condition. */
export interface Pieces {
  /** Those of the set in which a piece holds. */
  holdingIn(piece: Expression, set: Node): Node;
  readsTheWorld(piece: Expression): boolean;
}

/** Those of the set in which the condition holds. It is taken apart, since a whole one may read every slot. */
export function holding(search: SetSearch, pieces: Pieces, condition: Expression, set: Node, isNegated = false): Node {
  const signed = (piece: Expression): Expression => (isNegated ? { op: "not", operands: [piece] } : piece);
  const within = (piece: Expression, left: Node): Node => holding(search, pieces, piece, left, isNegated);
  if (condition.op === "not") return holding(search, pieces, condition.operands[0] as Expression, set, !isNegated);
  if (condition.op !== "and" && condition.op !== "or") return pieces.holdingIn(signed(condition), set);
  const { op, operands } = condition;
  if ((op === "or") !== isNegated)
    return operands.reduce((all, piece) => search.sets.union(all, within(piece, set)), EMPTY);
  // The world must make all that read it hold at once.
  const together = operands.filter(pieces.readsTheWorld);
  const apart = together.length > 1 ? operands.filter((piece) => !together.includes(piece)) : operands;
  const left = apart.reduce((rest, piece) => within(piece, rest), set);
  return together.length > 1 ? pieces.holdingIn(signed(joined(op, together)), left) : left;
}
