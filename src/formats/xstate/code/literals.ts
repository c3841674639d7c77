import type { ArrayExpression, ObjectExpression } from "acorn";
import { constant, unknown } from "../../ecmascript/meaning.ts";
import { keyValue } from "./members.ts";
import { expose, readMember, spreadInto } from "./objects.ts";
import { operate } from "./operate.ts";
import type { NodeReader, Scope } from "./scope.ts";
import { made, UNDEFINED, type Value } from "./values.ts";

export function objectValue(reader: NodeReader, { properties }: ObjectExpression, scope: Scope): Value {
  const { flow } = reader;
  const object = made({});
  for (const property of properties) {
    const cause = scope.causeAt(property);
    if (property.type === "SpreadElement") {
      spreadInto(flow, object, reader.value(property.argument, scope), cause);
      continue;
    }
    const key = keyValue(reader, property.key, property.computed, scope);
    const value = reader.value(property.value, scope);
    if (property.kind !== "init") expose(flow, value, cause);
    const entry = flow.each(key, (end) =>
      end.sort === "constant"
        ? made({ [String(end.value)]: property.kind === "init" ? value : unknown(cause) })
        : unknown(cause),
    );
    spreadInto(flow, object, entry, cause);
  }
  return object;
}

export function listValue(reader: NodeReader, node: ArrayExpression, scope: Scope): Value {
  const { flow } = reader;
  const cause = scope.causeAt(node);
  const items: Value[] = [];
  const spreads: Value[] = [];
  for (const element of node.elements) {
    if (element?.type === "SpreadElement") spreads.push(reader.value(element.argument, scope));
    else items.push(element ? reader.value(element, scope) : UNDEFINED);
  }
  if (spreads.length === 0) return listOf(items);
  const length = spreads.reduce<Value>(
    (sum, list) => operate(flow, "+", sum, readMember(flow, list, "length", cause), cause),
    constant(items.length),
  );
  return { ...made({ length }, unknown(cause)), isList: true };
}

/** With `rest`, it may have more items, which are not known. */
export function listOf(items: Value[], rest: Value = UNDEFINED): Value {
  const isWhole = rest.sort !== "unknown";
  return {
    ...made({ length: isWhole ? constant(items.length) : rest }, isWhole ? undefined : rest),
    items,
    isList: true,
  };
}
