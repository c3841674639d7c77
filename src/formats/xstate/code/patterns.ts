import type { AnyNode } from "acorn";
import { unknown } from "../../ecmascript/meaning.ts";
import { keyOf } from "../../ecmascript/parse-script.ts";
import { choose, same } from "./branches.ts";
import type { Flow } from "./flow.ts";
import { keyValue, objectsIn } from "./members.ts";
import { expose, readMember, writeMember } from "./objects.ts";
import { operate } from "./operate.ts";
import type { NodeReader, Scope } from "./scope.ts";
import { endsOf, pick, UNDEFINED, type Value } from "./values.ts";

/** Takes a value apart as the pattern says, and hands each name its part. */
export function bind(
  reader: NodeReader,
  pattern: AnyNode,
  value: Value,
  scope: Scope,
  give: (name: string, value: Value) => void,
): void {
  const { flow } = reader;
  const cause = scope.causeAt(pattern);
  const bindRest = (rest: AnyNode): void => {
    for (const inner of endsOf(value).flatMap(objectsIn)) expose(flow, inner, cause);
    bind(reader, rest, unknown(cause), scope, give);
  };
  if (pattern.type === "Identifier") give(pattern.name, value);
  else if (pattern.type === "MemberExpression") assign(reader, pattern, value, scope);
  else if (pattern.type === "AssignmentPattern") {
    const otherwise = (): Value => reader.value(pattern.right, scope);
    const filled = choose(flow, operate(flow, "===", value, UNDEFINED, cause), otherwise, () => flow.each(value, same));
    bind(reader, pattern.left, filled, scope, give);
  } else if (pattern.type === "ObjectPattern" || pattern.type === "ArrayPattern") {
    const parts = pattern.type === "ObjectPattern" ? pattern.properties : pattern.elements;
    for (const [index, part] of parts.entries()) {
      const key = part?.type === "Property" ? keyOf(part.key, part.computed) : String(index);
      const inner = part?.type === "Property" ? part.value : part?.type === "RestElement" ? part.argument : part;
      if (inner && (key === undefined || part?.type === "RestElement")) bindRest(inner);
      else if (inner && key !== undefined) bind(reader, inner, readMember(flow, value, key, cause), scope, give);
    }
  }
}

export function assign(reader: NodeReader, target: AnyNode, value: Value, scope: Scope): Value {
  const { flow } = reader;
  if (target.type === "ChainExpression") return assign(reader, target.expression, value, scope);
  if (target.type !== "MemberExpression") {
    bind(reader, target, value, scope, (name, given) => change(flow, name, given, target, scope));
    return value;
  }
  const object = reader.value(target.object, scope);
  const key = keyValue(reader, target.property, target.computed, scope);
  const name = key.sort === "constant" ? String(key.value) : undefined;
  writeMember(flow, object, name, value, scope.causeAt(target));
  return value;
}

export function change(flow: Flow, name: string, value: Value, node: AnyNode, scope: Scope): void {
  const old = scope.get(name);
  // A name of the module keeps the value, for other code to find.
  const isOutside = !old || old.sort === "unknown";
  if (flow.looseBy !== undefined || isOutside) expose(flow, value, scope.causeAt(node));
  if (flow.looseBy !== undefined && old) expose(flow, old, flow.looseBy);
  scope.change(name, (before) => (flow.looseBy === undefined ? pick(flow.way, value, before) : unknown(flow.looseBy)));
}
