import { INLINE_GUARD, type TypeDefinition } from "./bundle.ts";
import { guardsOfSends, whyUnread } from "./code/program.ts";
import type { CodeReader } from "./code/written.ts";
import type { Path } from "./diagnostic.ts";
import type { FlowGraph } from "./flow-graph.ts";
import type { Guard, Machine, Transition } from "./machine.ts";

export type DeclaredCode = Pick<Machine, "variables" | "formulas" | "events" | "guards" | "actions" | "statements">;

/** A type's data, and its code as trees. */
export function resolveCode(type: TypeDefinition, flow: FlowGraph, reader: CodeReader): DeclaredCode {
  const actions = flow.nodes.filter((node) => node.action);
  const guards = new Map<string, Guard>();
  const statements: Machine["statements"] = new Map();
  for (const node of actions) {
    for (const guard of guardsOfSends(node)) guards.set(guard.name, guard);
    if (node.action?.do !== undefined) statements.set(node, reader.statements(node.action.do, [...node.at, "do"]));
  }
  for (const [index, { name, holds_when, external, code, unknown_sends }] of type.guards.entries()) {
    const at = ["guards", index];
    const condition = holds_when === undefined ? undefined : reader.condition(holds_when, [...at, "holds_when"]);
    guards.set(name, {
      name,
      at,
      condition,
      unknownSends: unknown_sends,
      unread: code === undefined || condition || external ? undefined : whyUnread(code),
    });
  }
  const variables = new Map(type.variables?.map((variable) => [variable.name, variable]));
  const events = new Map(type.events.map((event) => [event.name, event]));
  const formulas: Machine["formulas"] = new Map();
  for (const [index, { name, computed }] of (type.variables ?? []).entries())
    if (computed !== undefined) formulas.set(name, reader.condition(computed, ["variables", index, "computed"]));
  return { variables, formulas, events, guards, actions, statements };
}

/** What a transition's `guard` or `if` stands for. Nothing if it has neither, or only a name that is not declared. */
export function resolveGuard(
  { guard, if: text, code, unknown_sends }: Pick<Transition["definition"], "guard" | "if" | "code" | "unknown_sends">,
  at: Path,
  declared: Machine["guards"],
  reader: CodeReader,
): Guard | undefined {
  if (text !== undefined)
    return {
      name: guard ?? text.trim().replace(/\s*\n\s*/g, " "),
      at,
      condition: reader.condition(text, [...at, "if"]),
      unknownSends: unknown_sends,
    };
  if (guard === INLINE_GUARD && code !== undefined)
    return { name: guard, at, unread: whyUnread(code), unknownSends: unknown_sends };
  return guard === undefined ? undefined : declared.get(guard);
}
