import type { AnyNode, CallExpression, Function as FunctionNode } from "acorn";
import { unknown } from "../../ecmascript/meaning.ts";
import { childrenOf, keyOf } from "../../ecmascript/parse-script.ts";
import type { Flow } from "./flow.ts";
import { callUnread, isReadingMethod } from "./globals.ts";
import { listOf } from "./literals.ts";
import { unlessCut } from "./members.ts";
import { expose, isNothingThere, readMember } from "./objects.ts";
import { includes } from "./operate.ts";
import { bind } from "./patterns.ts";
import { type NodeReader, Scope } from "./scope.ts";
import { type Callable, callable, made, orElse, UNDEFINED, type Value } from "./values.ts";

export function callValue(reader: NodeReader, node: CallExpression, scope: Scope): Value {
  const { flow } = reader;
  const { callee } = node;
  const cause = scope.causeAt(node);
  const given = (): Value[] => node.arguments.map((each) => reader.value(each, scope));
  const call = (value: Value, name?: string): Value =>
    unlessCut(flow, value, node.optional, cause, (each) => invoke(flow, each, name, given(), node, scope));
  if (callee.type !== "MemberExpression") return call(reader.value(callee, scope), keyOf(callee, false));

  const name = keyOf(callee.property, callee.computed);
  return unlessCut(flow, reader.value(callee.object, scope), callee.optional, cause, (object) =>
    flow.each(object, (end) => {
      const isOwn = end.sort === "function" || (end.sort === "made" && end.members.has(name ?? ""));
      if (isOwn && name !== undefined) return call(readMember(flow, end, name, cause), name);
      if (isNothingThere(end)) return unknown(cause);
      if (name === "includes" && end.sort === "made" && end.items && !end.base && node.arguments.length === 1)
        return includes(flow, end.items, given()[0] as Value, cause);
      // A list that the code has made may hold objects of the context, which its methods hand on.
      if (!isReadingMethod(name) || end.sort === "made") expose(flow, end, cause);
      return callUnread(flow, name, given(), cause);
    }),
  );
}

export function invoke(
  flow: Flow,
  callee: Value,
  name: string | undefined,
  given: Value[],
  node: AnyNode,
  scope: Scope,
  isNew = false,
): Value {
  const cause = scope.causeAt(node);
  const isSpread = childrenOf(node).some(({ type }) => type === "SpreadElement");
  return flow.each(callee, (end) => {
    if (end.sort !== "function") return callUnread(flow, name, given, cause);
    const isUnread = isSpread || (isNew && end.expose);
    return isUnread ? callUnread(flow, name, [end, ...given], cause) : end.call(given, cause);
  });
}

export function functionValue(reader: NodeReader, node: FunctionNode, outer: Scope): Callable {
  const { flow } = reader;
  const run = (given: Value[], rest: Value): Value => {
    const scope = new Scope(outer);
    if (node.type !== "ArrowFunctionExpression")
      scope.declare("arguments", { ...made({}), items: given, isList: true });
    if (node.id) scope.declare(node.id.name, own);
    for (const [index, parameter] of node.params.entries()) {
      const value = parameter.type === "RestElement" ? listOf(given.slice(index), rest) : (given[index] ?? rest);
      const pattern = parameter.type === "RestElement" ? parameter.argument : parameter;
      bind(reader, pattern, value, scope, (name, each) => scope.declare(name, each));
    }
    reader.calls.push(node);
    const result = orElse(reader.value(node.body, scope), () => UNDEFINED);
    reader.calls.pop();
    return result;
  };
  const runLoosely = (given: Value[], cause: string): Value => {
    // Its first loose reading has done all that a second one inside it could.
    if (reader.calls.filter((each) => each === node).length < 2)
      flow.loosely(cause, () => expose(flow, run(given, unknown(cause)), cause));
    else for (const value of given) expose(flow, value, cause);
    return unknown(cause);
  };
  const own: Callable = callable(
    (given, cause) => {
      const isPlain = !node.async && !node.generator && !reader.calls.includes(node);
      return isPlain ? run(given, UNDEFINED) : runLoosely(given, cause);
    },
    { expose: (cause) => void runLoosely([], cause) },
  );
  return own;
}
