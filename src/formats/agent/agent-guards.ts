import { printExpression } from "../../model/code/print.ts";
import { groupBy } from "../../model/collections.ts";
import type { Path } from "../../model/diagnostic.ts";
import { foldKey } from "../../model/fields.ts";
import { foldedKeys } from "../text/document.ts";
import type { Translation } from "../translation.ts";
import { ContextVariables } from "./context-variables.ts";
import { type GuardTest, guardTest, keyTestsIn } from "./guard-tests.ts";

/** Where a matcher has a value to compare with. */
export function isMatcherData(path: Path): boolean {
  const keys = path.map((step) => foldKey(String(step)));
  return keys.some((key, index) => key === "guard" && keys[index + 1] === "context");
}

/**
 * Declares the guards, and the variables that they test. `document` has numbers and booleans in its matchers, whereas
 * a guard's name keeps them as they are spelled.
 */
export function addGuards(type: Translation<Path>, document: unknown): void {
  const guards = guardsIn(type, document);
  const keyTests = guards.flatMap(({ test, at }) => (test ? keyTestsIn(test).map((each) => ({ ...each, at })) : []));
  const variables = new ContextVariables(keyTests);
  for (const [key, [first]] of groupBy(keyTests, (test) => test.key))
    type.add("variables", first?.at ?? [], variables.variableOf(key));

  const spell = (test: GuardTest): string => printExpression(variables.condition(test));
  for (const [name, namesakes] of groupBy(guards, (guard) => guard.name)) {
    const [condition, other] = new Set(namesakes.flatMap(({ test }) => (test ? spell(test) : [])));
    const cause = "two guards look alike and mean different things. Write both in the same way";
    const holds_when = other === undefined ? condition : printExpression({ op: "opaque", cause });
    type.add("guards", namesakes[0]?.at ?? [], { name, holds_when });
  }
}

/** One without a test counts turns, is constant, or decides a branch of a state's work. */
function guardsIn(type: Translation<Path>, document: unknown): { name: string; at: Path; test?: GuardTest }[] {
  // A global transition is drawn from each state, and has one place.
  const byPlace = new Map(type.entriesOf("transitions").map(({ entry, place }) => [place, entry]));
  const ofTransitions = [...byPlace].flatMap(([place, { guard: name, guard_value, origin }]) => {
    if (name === undefined) return [];
    if (guard_value !== undefined || origin === "timeout" || origin === "fallback") return { name, at: place };
    const at = [...place.slice(0, -1), "guard"];
    return { name, at, test: guardTest(valueAt(document, at)) };
  });
  const ofBranches = type
    .entriesOf("decisions")
    .flatMap(({ entry: { branches = [] }, place: at }) =>
      branches.flatMap(({ guard }) => (guard ? { name: guard, at } : [])),
    );
  return [...ofTransitions, ...ofBranches];
}

function valueAt(document: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, step) =>
      Object.hasOwn(Object(value), step) ? Object(value)[step] : foldedKeys(value).get(foldKey(String(step))),
    document,
  );
}
