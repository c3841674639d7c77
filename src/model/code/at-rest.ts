import type { Guard, Transition } from "../machine.ts";
import { Binder, type Scope } from "./bind.ts";
import { CodeFault } from "./tokens.ts";
import { type Expression, joined, nodesOf } from "./tree.ts";

/**
 * A condition is judged between steps, with whatever the world may give the external variables. But a transition that
 * watches one fires as soon as that changes, so the machine is never seen to rest with such a value. This rules those out.
 */
export function whileAtRest(scope: Scope, condition: Expression): Expression {
  const watchers = new Map<string, string[]>();
  for (const node of nodesOf(condition)) {
    if (node.op !== "variable" || !node.variable.external) continue;
    for (let depth = 0; depth <= node.part.length; depth++)
      watchers.set(JSON.stringify(node.part.slice(0, depth)), node.part.slice(0, depth));
  }
  const unrests = [...watchers.values()].flatMap((path) => {
    const owner = path.reduce<Scope | undefined>((above, name) => above?.children?.get(name), scope);
    return owner?.machine.transitions.flatMap((transition) => whenItFires(owner, transition, path) ?? []) ?? [];
  });
  if (unrests.length === 0) return condition;
  return joined("and", [condition, { op: "not", operands: [joined("or", unrests)] }]);
}

function whenItFires(
  owner: Scope,
  { definition, from, condition }: Transition,
  path: string[],
): Expression | undefined {
  const guard = definition.watches ? boundGuard(owner, condition) : undefined;
  const nodes = guard ? nodesOf(guard) : [];
  const isOfTheWorld = nodes.some((node) => node.op === "variable" && node.variable.external);
  if (!guard || !isOfTheWorld || nodes.some(({ op }) => op === "opaque")) return undefined;
  return joined("and", [{ op: "state", part: path, state: from }, seenFromAbove(guard, path)]);
}

/** A fault in it is reported where the machine's own code is bound. */
function boundGuard(owner: Scope, guard: Guard | undefined): Expression | undefined {
  try {
    return guard?.condition && new Binder(owner, guard.condition.text, {}).condition(guard.condition.tree);
  } catch (thrown) {
    if (!(thrown instanceof CodeFault)) throw thrown;
    return undefined;
  }
}

function seenFromAbove(expression: Expression, path: string[]): Expression {
  if ("operands" in expression)
    return { ...expression, operands: expression.operands.map((each) => seenFromAbove(each, path)) };
  return "part" in expression ? { ...expression, part: [...path, ...expression.part] } : expression;
}
