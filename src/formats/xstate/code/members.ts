import type { AnyNode, MemberExpression } from "acorn";
import { constant, unknown } from "../../ecmascript/meaning.ts";
import { keyOf } from "../../ecmascript/parse-script.ts";
import { choose } from "./branches.ts";
import type { Flow } from "./flow.ts";
import { expose, readMember } from "./objects.ts";
import { operate } from "./operate.ts";
import type { NodeReader, Scope } from "./scope.ts";
import { endsOf, NOTHING, UNDEFINED, type Value } from "./values.ts";

/** `NOTHING` where `?.` has cut the chain short. */
export function memberValue(reader: NodeReader, node: MemberExpression, object: Value, scope: Scope): Value {
  const { flow } = reader;
  const cause = scope.causeAt(node);
  const read = (from: Value): Value =>
    flow.each(keyValue(reader, node.property, node.computed, scope), (key) => {
      if (key.sort === "constant") return readMember(flow, from, String(key.value), cause);
      // It may be any of the objects inside, which the code could then change.
      for (const end of endsOf(from)) for (const each of objectsIn(end)) expose(flow, each, cause);
      return unknown(cause);
    });
  return unlessCut(flow, object, node.optional, cause, read);
}

export function unlessCut(
  flow: Flow,
  value: Value,
  isOptional: boolean,
  cause: string,
  next: (value: Value) => Value,
): Value {
  if (!isOptional && !endsOf(value).includes(NOTHING)) return next(value);
  return flow.each(value, (end) => {
    if (end === NOTHING || !isOptional) return end === NOTHING ? end : next(end);
    if (end.sort === "unknown") return next(end);
    const isCut = operate(flow, "==", end, UNDEFINED, cause);
    return choose(
      flow,
      isCut,
      () => NOTHING,
      () => next(end),
    );
  });
}

export function keyValue(reader: NodeReader, key: AnyNode, isComputed: boolean, scope: Scope): Value {
  const name = keyOf(key, isComputed);
  return name === undefined ? reader.value(key, scope) : constant(name);
}

/** The objects that are members of this one. */
export function objectsIn(end: Value): Value[] {
  if (end.sort === "made")
    return [...end.members.values(), ...(end.items ?? []), ...(end.base ? objectsIn(end.base) : [])];
  if (end.sort !== "stored") return [];
  return [...end.holder.members.values()].flatMap((holder) => (holder.holdsObjects ? { ...end, holder } : []));
}
