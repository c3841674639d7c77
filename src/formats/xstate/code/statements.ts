import type { AnyNode, SwitchStatement } from "acorn";
import { throws, unknown } from "../../ecmascript/meaning.ts";
import { childrenOf, scriptNodesOf } from "../../ecmascript/parse-script.ts";
import { choose, onlyIf } from "./branches.ts";
import { functionValue } from "./calls.ts";
import type { Flow } from "./flow.ts";
import { expose } from "./objects.ts";
import { operate } from "./operate.ts";
import { assign, bind, change } from "./patterns.ts";
import { type NodeReader, Scope } from "./scope.ts";
import { BREAK, endsOf, mapEnds, NOTHING, orElse, perhaps, UNDEFINED, type Value, whenEnd } from "./values.ts";

export function statementValue(reader: NodeReader, node: AnyNode, scope: Scope): Value | undefined {
  const { flow } = reader;
  switch (node.type) {
    case "BlockStatement":
      return blockValue(reader, node.body, new Scope(scope, false));
    case "EmptyStatement":
    case "FunctionDeclaration":
      return NOTHING;
    case "ExpressionStatement":
      return mapEnds(reader.value(node.expression, scope), () => NOTHING);
    case "VariableDeclaration": {
      let result: Value = NOTHING;
      for (const { id, init } of node.declarations) {
        const value = init ? reader.value(init, scope) : UNDEFINED;
        bind(reader, id, value, scope, (name, given) => {
          // It may have been declared in another branch.
          if (node.kind === "var") scope.ofFunction.declare(name, scope.get(name) ?? UNDEFINED);
          if (node.kind === "var") change(flow, name, given, node, scope);
          else scope.declare(name, given);
        });
        result = orElse(result, () => mapEnds(value, () => NOTHING));
      }
      return result;
    }
    case "ReturnStatement":
      return node.argument ? reader.value(node.argument, scope) : UNDEFINED;
    case "ThrowStatement":
      return throws("the code throws");
    case "BreakStatement":
      return node.label || flow.looseBy !== undefined ? NOTHING : BREAK;
    case "SwitchStatement":
      return switchValue(reader, node, scope);
    default:
      return undefined;
  }
}

/** A loop, a `try`, a class and their like. Each part may run any number of times, and what it gives is not known. */
export function unreadValue(reader: NodeReader, node: AnyNode, outer: Scope): Value {
  const { flow } = reader;
  const cause = outer.causeAt(node);
  const scope = new Scope(outer, false);
  flow.loosely(cause, () => {
    const children = childrenOf(node);
    for (const child of children) {
      // The variable of a `for … of`, the parameter of a `catch`.
      const [declared] = child.type === "VariableDeclaration" && node.type !== "ForStatement" ? child.declarations : [];
      const pattern = declared?.id ?? (node.type === "CatchClause" && child === node.param ? child : undefined);
      if (pattern) bind(reader, pattern, unknown(cause), scope, (name, value) => scope.declare(name, value));
      else if ("left" in node && child === node.left) assign(reader, child, unknown(cause), scope);
      else handOver(flow, reader.value(child, scope), node, cause);
    }
  });
  if (!/Statement$|Declaration$|Clause$/.test(node.type)) return unknown(cause);
  const mayReturn = scriptNodesOf(node).some(({ type }) => type === "ReturnStatement");
  return mayReturn ? perhaps(cause, unknown(cause), NOTHING) : NOTHING;
}

/** To go through a list does not change it. */
function handOver(flow: Flow, value: Value, user: AnyNode, cause: string): void {
  const isLoop = ["ForOfStatement", "ForInStatement", "SpreadElement"].includes(user.type);
  for (const end of endsOf(value))
    if (!(isLoop && end.sort === "stored" && end.holder.holds.has("lists"))) expose(flow, end, cause);
}

function blockValue(reader: NodeReader, statements: readonly AnyNode[], scope: Scope): Value {
  for (const node of statements)
    if (node.type === "FunctionDeclaration" && node.id) scope.declare(node.id.name, functionValue(reader, node, scope));
  return inTurn(reader, statements, scope);
}

function inTurn(reader: NodeReader, statements: readonly AnyNode[], scope: Scope): Value {
  const { flow } = reader;
  for (const [index, node] of statements.entries()) {
    const result = reader.value(node, scope);
    if (result === NOTHING) continue;
    const rest = onlyIf(
      flow,
      whenEnd(result, (end) => end === NOTHING),
      () => inTurn(reader, statements.slice(index + 1), scope),
    );
    return orElse(result, () => rest);
  }
  return NOTHING;
}

function switchValue(reader: NodeReader, node: SwitchStatement, outer: Scope): Value {
  const { flow } = reader;
  const { discriminant, cases } = node;
  const value = reader.value(discriminant, outer);
  const from = (index: number): Value => {
    const statements = index < 0 ? [] : cases.slice(index).flatMap(({ consequent }) => consequent);
    return mapEnds(blockValue(reader, statements, new Scope(outer, false)), (end) => (end === BREAK ? NOTHING : end));
  };
  const trying = (index: number): Value => {
    const { test } = cases[index] ?? {};
    if (index === cases.length) return from(cases.findIndex((each) => !each.test));
    if (!test) return trying(index + 1);
    return choose(
      flow,
      operate(flow, "===", value, reader.value(test, outer), outer.causeAt(discriminant)),
      () => from(index),
      () => trying(index + 1),
    );
  };
  return trying(0);
}
