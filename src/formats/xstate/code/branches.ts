import type { LogicalExpression } from "acorn";
import { constant, type Test } from "../../ecmascript/meaning.ts";
import type { Flow } from "./flow.ts";
import { isTrue, operate } from "./operate.ts";
import type { NodeReader, Scope } from "./scope.ts";
import { type End, mapEnds, NOTHING, orElse, truthOf, UNDEFINED, type Value, whenEnd } from "./values.ts";

/** Each branch is read once, however many ways lead into it. */
export function choose(flow: Flow, condition: Value, yes: () => Value, no: () => Value): Value {
  const truth = isTrue(flow, condition);
  const thrown = mapEnds(truth, () => NOTHING);
  const run = (): Value => flow.choose(whenEnd(truth, truthOf), yes, no);
  if (thrown === NOTHING) return run();
  const result = onlyIf(
    flow,
    whenEnd(truth, () => true),
    run,
  );
  return orElse(thrown, () => result);
}

/** What `run` gives, where its effects take place only if the test holds. */
export function onlyIf(flow: Flow, test: Test, run: () => Value): Value {
  if (typeof test === "boolean") return test ? run() : NOTHING;
  let result: Value = NOTHING;
  const keep = (): Value => {
    result = run();
    return NOTHING;
  };
  flow.choose(test, keep, () => NOTHING);
  return result;
}

export function logicalValue(reader: NodeReader, { operator, left, right }: LogicalExpression, scope: Scope): Value {
  const { flow } = reader;
  const first = reader.value(left, scope);
  const second = (): Value => reader.value(right, scope);
  if (operator === "??")
    return choose(flow, operate(flow, "==", first, UNDEFINED, scope.causeAt(left)), second, () =>
      flow.each(first, same),
    );
  // Where the left side is true or false and decides, it is known which.
  const own = (): Value =>
    flow.each(first, (end) => (end.sort === "boolean" && !end.isLoose ? constant(operator === "||") : end));
  return operator === "&&" ? choose(flow, first, second, own) : choose(flow, first, own, second);
}

export const same = (end: End): Value => end;
