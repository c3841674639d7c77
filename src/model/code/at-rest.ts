import type { Guard, Transition } from "../machine.ts";
import { Binder, type Scope } from "./bind.ts";
import { CodeFault } from "./tokens.ts";
import { type Expression, joined, nodesOf, type VariableLeaf } from "./tree.ts";

/**
 * A condition is judged between steps, with whatever the world may give the external variables. But a transition that
 * watches one fires as soon as that changes, so the machine is never seen to rest with such a value. This rules those out.
 */
export function whileAtRest(scope: Scope, condition: Expression): Expression {
  const watchers = new Map<string, string[]>();
  const leaves = externalsIn(scope, condition);
  for (const { part } of leaves.length > 0 ? [...leaves, ...otherNames(scope, leaves)] : [])
    for (let depth = 0; depth <= part.length; depth++)
      watchers.set(JSON.stringify(part.slice(0, depth)), part.slice(0, depth));
  const unrests = [...watchers.values()].flatMap((path) => {
    const owner = path.reduce<Scope | undefined>((above, name) => above?.children?.get(name), scope);
    return owner?.machine.transitions.flatMap((transition) => whenItFires(owner, transition, path) ?? []) ?? [];
  });
  if (unrests.length === 0) return condition;
  return joined("and", [condition, { op: "not", operands: [joined("or", unrests)] }]);
}

function externalsIn(scope: Scope, expression: Expression): VariableLeaf[] {
  const leaves = nodesOf(expression).filter((node) => node.op === "variable");
  return leaves.filter((leaf) => (scope.holderOf?.(leaf) ?? leaf).variable.external);
}

/** All names that the part and those below it have for these variables, if some variable there has two. */
function otherNames(scope: Scope, leaves: readonly VariableLeaf[]): VariableLeaf[] {
  const holders = new Set(leaves.map((leaf) => scope.holderOf?.(leaf)));
  const names = namesByScope.get(scope) ?? allNames(scope);
  namesByScope.set(scope, names);
  return names.filter((leaf) => holders.has(scope.holderOf?.(leaf)));
}

const namesByScope = new WeakMap<Scope, VariableLeaf[]>();

function allNames(scope: Scope): VariableLeaf[] {
  const parts = scope.holderOf ? [{ below: scope, part: [] as string[] }] : [];
  for (const { below, part } of parts)
    for (const [name, child] of below.children ?? []) parts.push({ below: child, part: [...part, name] });
  const names = parts.flatMap(({ below, part }) =>
    (below.type?.variables ?? []).map((variable): VariableLeaf => ({ op: "variable", part, variable })),
  );
  return names.some(({ variable }) => variable.same_as) ? names : [];
}

function whenItFires(
  owner: Scope,
  { definition, from, condition }: Transition,
  path: string[],
): Expression | undefined {
  const guard = definition.watches ? boundGuard(owner, condition) : undefined;
  const nodes = guard ? nodesOf(guard) : [];
  if (!guard || externalsIn(owner, guard).length === 0 || nodes.some(({ op }) => op === "opaque")) return undefined;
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
