import type { TypeDefinition } from "../model/bundle.ts";
import { type Expression, statementsIn } from "../model/code/tree.ts";
import type { Machine } from "../model/machine.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import type { PartOutline } from "../records/outline.ts";
import type { TypedTree } from "../views/part-tree.ts";

// Under the semantics `tg-model`, code can put a part into a state to which no arrow leads.

/** The names of the states that the machine's code may put the part at this path into. */
export function statesEnteredBy(machine: Machine, path: string, all: readonly string[]): string[] {
  if (machine.semantics !== "tg-model") return [];
  return statementsIn([...machine.statements.values()].flatMap(({ tree }) => tree)).flatMap((statement) => {
    if (statement.op === "opaque") return path === "" ? all : [];
    if (statement.op !== "enter") return [];
    const { target } = statement;
    const [state, part] = ("operands" in target ? target.operands : [target]).map(namesIn).reverse();
    return (part ?? []).join(".") === path ? (state?.at(-1) ?? all) : [];
  });
}

/** Nothing for a state whose name reads as a number or a sum. */
function namesIn(expression: Expression): string[] | undefined {
  return expression.op === "name" ? expression.names : undefined;
}

/** The names of the part's states into which a part above may put it. */
export function statesEnteredFromAbove({ tree, typeOf }: TypedTree, part: PartOutline): string[] {
  const { semantics, states } = typeOf(part);
  if (semantics !== "tg-model") return [];
  return tree.upFrom(part).flatMap((above) => {
    const machine = above !== part && above.sets_below && machineThatEnters(typeOf(above));
    if (!machine) return [];
    const path = tree.pathOf(part).slice(tree.pathOf(above).length + 1);
    return statesEnteredBy(
      machine,
      path,
      states.map(({ name }) => name),
    );
  });
}

const entering = new WeakMap<TypeDefinition, Machine | undefined>();

function machineThatEnters(type: TypeDefinition): Machine | undefined {
  if (!entering.has(type)) {
    const mayEnter = type.actions.some((action) => action.do && /enter/i.test(action.do));
    entering.set(type, mayEnter ? resolveCheckedType(type).machine : undefined);
  }
  return entering.get(type);
}
