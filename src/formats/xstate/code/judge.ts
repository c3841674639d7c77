import { constant, type Test, truthValue, unknown } from "../../ecmascript/meaning.ts";
import { withParams } from "../read-guards.ts";
import type { Flow } from "./flow.ts";
import { isTrue, unary } from "./operate.ts";
import { NOT_AN_OBJECT, type Reading } from "./reading.ts";
import type { Snapshot } from "./snapshot.ts";
import { type End, textOf, UNDEFINED, type Value } from "./values.ts";

/** Whether a guard holds: a function, a name, `{type, params}`, or one of XState's own. */
export function judge(reading: Reading, guard: Value, snapshot: Snapshot, params: Value = UNDEFINED): Value {
  const { flow, around } = reading;
  const inner = (each: Value): Value => judge(reading, each, snapshot);
  const byName = (name: string, given: Value): Value => {
    const implementation = reading.implementation("guards", name);
    if (implementation) return judge(reading, implementation, snapshot, given);
    const data = dataOf(flow, given);
    const cause = "it has no implementation, and its `params` are computed. Implement it";
    return data === UNSPELLED
      ? unknown(cause)
      : truthValue(around.externalGuard(withParams(name, data), !flow.isOfGuard));
  };

  function ofObject(object: End): Value {
    const get = (key: string): Value => reading.get(object, key);
    const type = textOf(get("type"));
    const op = type?.replace(/^xstate\./, "");
    const guards = get("guards");
    const operands = guards.sort === "made" && !guards.base ? guards.items : undefined;
    const stateValue = dataOf(flow, get("stateValue"));
    if (op === "not" && (operands?.[0] || get("guard") !== UNDEFINED))
      return unary(flow, "!", inner(operands?.[0] ?? get("guard")), NOT_AN_OBJECT);
    if ((op === "and" || op === "or") && operands) return joined(op, operands);
    if (op === "stateIn" && stateValue !== undefined)
      return stateValue === UNSPELLED ? unknown(NOT_AN_OBJECT) : truthValue(around.stateTest(stateValue));
    if (type === undefined || type.startsWith("xstate.")) return unknown(NOT_AN_OBJECT);
    const isImplemented = around.implementations.guards?.has(type);
    return byName(type, isImplemented ? reading.paramsOf(object, snapshot) : get("params"));
  }

  function joined(op: "and" | "or", operands: readonly Value[]): Value {
    const deciding = constant(op === "or");
    return operands.reduce<Value>(
      (before, operand) =>
        flow.each(isTrue(flow, before), (end) => {
          const test: Test = end.sort === "boolean" ? end.expression : end.sort === "constant" && end.value === true;
          const next = (): Value => isTrue(flow, inner(operand));
          return op === "and" ? flow.choose(test, next, () => deciding) : flow.choose(test, () => deciding, next);
        }),
      constant(op === "and"),
    );
  }

  return reading.nested(() =>
    flow.each(guard, (end) => {
      const name = textOf(end);
      if (name !== undefined) return byName(name, UNDEFINED);
      if (end.sort === "made") return ofObject(end);
      return end.sort === "function" || end.sort === "unknown"
        ? reading.resolve(end, snapshot, params)
        : unknown(NOT_AN_OBJECT);
    }),
  );
}

const UNSPELLED = Symbol("not a constant");

/** A value that is made of constants, as plain data. */
function dataOf(flow: Flow, value: Value): unknown {
  flow.spend();
  if (value.sort === "constant") return value.value;
  if (value.sort !== "made" || value.base) return UNSPELLED;
  const entries = [...(value.items?.entries() ?? value.members)].map(([key, each]) => [key, dataOf(flow, each)]);
  if (entries.some(([, data]) => data === UNSPELLED)) return UNSPELLED;
  return value.items ? entries.map(([, data]) => data) : Object.fromEntries(entries);
}
