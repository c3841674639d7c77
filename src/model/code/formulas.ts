import { required } from "../collections.ts";
import { quote } from "../diagnostic.ts";
import type { Machine } from "../machine.ts";
import { CODE_LIMITS } from "./parse.ts";
import { CodeFault } from "./tokens.ts";
import { type Expression, nodesOf, type VariableLeaf } from "./tree.ts";
import type { Written } from "./written.ts";

/** Formulas that each read the next one twice would otherwise double in size at each level. */
const MOST_NODES = { inOne: 2 * CODE_LIMITS.operators, inAll: 1_000_000 };

/** Puts the formulas of computed variables in the place of their names, throughout one part's code. */
export class Formulas {
  /** By the part that has them. One that is being bound has no result yet. */
  readonly #bound = new Map<object, Map<string, Expression | CodeFault | undefined>>();
  #nodes = 0;
  #depth = 0;

  /** `bind` binds the formula in the part that has the variable. A fault in it is reported at the leaf. */
  inPlaceOf(
    leaf: VariableLeaf,
    owner: { machine: Machine },
    bind: (formula: Written<Expression>) => Expression,
  ): Expression {
    const { name } = leaf.variable;
    const bound = this.#bound.get(owner) ?? new Map<string, Expression | CodeFault | undefined>();
    this.#bound.set(owner, bound);
    if (!bound.has(name)) {
      bound.set(name, undefined);
      bound.set(
        name,
        this.#attempt(() => bind(required(owner.machine.formulas, name))),
      );
    }
    const formula = bound.get(name) ?? new CodeFault(0, `${quote(name)} is computed from itself.`);
    if (formula instanceof CodeFault) throw new CodeFault(leaf.at, formula.message, formula.isLimit);
    const { length } = nodesOf(formula);
    this.#nodes += length;
    if (length > MOST_NODES.inOne || this.#nodes > MOST_NODES.inAll) throw tooLarge(leaf.at);
    return seenFrom(leaf, formula);
  }

  #attempt(bind: () => Expression): Expression | CodeFault {
    try {
      return ++this.#depth > CODE_LIMITS.nesting ? tooLarge(0) : bind();
    } catch (thrown) {
      if (thrown instanceof CodeFault) return thrown;
      throw thrown;
    } finally {
      this.#depth--;
    }
  }
}

function tooLarge(at: number | undefined): CodeFault {
  return new CodeFault(at, "the formulas of the computed variables that it reads are too large together.", true);
}

/** The formula with the paths and the place of the code that reads it. */
function seenFrom(leaf: VariableLeaf, node: Expression): Expression {
  const span = { at: leaf.at, end: leaf.end };
  if ("operands" in node) return { ...node, ...span, operands: node.operands.map((each) => seenFrom(leaf, each)) };
  return "part" in node ? { ...node, ...span, part: [...leaf.part, ...node.part] } : { ...node, ...span };
}
