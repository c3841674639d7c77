import {
  blocksOf,
  type Expression,
  expressionsOf,
  type Name,
  nodesOf,
  type Statement,
  statementsIn,
} from "../../../model/code/tree.ts";
import { literal, operation } from "../../ecmascript/meaning.ts";
import type { Holder } from "./holder.ts";

/** The context as one function is handed it. It stays as it was, whatever the function's action goes on to assign. */
export class Snapshot {
  readonly #leaves = new Map<Holder, Name>();

  /** The one node by which the function reads this variable, so that it can be given another name. */
  leafOf(holder: Holder): Name {
    const leaf = this.#leaves.get(holder) ?? { ...holder.leaf };
    this.#leaves.set(holder, leaf);
    return leaf;
  }

  /** Our statements see each assignment at once. So a variable that they read after they set it is copied first. */
  keptFor(
    flow: { spend(steps: number): void },
    statements: Statement[],
    nameCopy: (holder: Holder) => string,
  ): Statement[] {
    const late = new Set<Expression>();
    findLateReads(statements, new Set(), late);
    let kept = statements;
    for (const [holder, leaf] of this.#leaves) {
      if (!late.has(leaf)) continue;
      const name = nameCopy(holder);
      leaf.names = [name];
      const copying = (value: Expression): Statement[] => [{ op: "let", name, value }, ...kept];
      // To copy a variable that is null would raise.
      const condition = operation("==", holder.leaf, literal(null));
      kept = holder.mayBeAbsent
        ? [{ op: "if", condition, then: copying(literal(null)), otherwise: copying(holder.leaf) }]
        : copying(holder.leaf);
      flow.spend(holder.mayBeAbsent ? statementsIn(kept).length : 1);
    }
    return kept;
  }
}

/** Adds to `set` the variables that these statements may set, and to `late` the nodes that may read one after that. */
function findLateReads(statements: readonly Statement[], set: Set<string>, late: Set<Expression>): void {
  for (const statement of statements) {
    for (const node of expressionsOf(statement).flatMap(nodesOf))
      if (node.op === "name" && set.has(node.names.join("."))) late.add(node);
    if (statement.op === "assign") set.add((statement.target as Name).names.join("."));
    const inBlocks = blocksOf(statement).flatMap((block) => {
      const own = new Set(set);
      findLateReads(block, own, late);
      return [...own];
    });
    for (const name of inBlocks) set.add(name);
  }
}
