import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { PYTHON, ROOT } from "./paths.ts";

/** What tg-model's own runtime reaches. `runtime_search.py` describes the questions. */
export function searchInTgModel(...questions) {
  const options = { cwd: ROOT, input: JSON.stringify(questions), encoding: "utf8", maxBuffer: 1 << 28 };
  return JSON.parse(execFileSync(PYTHON, ["-B", "test/support/runtime_search.py"], options));
}

function conditionFor({ states, values }) {
  return [
    ...Object.entries(states).map(([part, state]) => (part ? `${part}=${state}` : `in(${state})`)),
    ...Object.entries(values).map(([name, value]) => `${name} == ${JSON.stringify(value)}`),
  ].join(" and ");
}

/** `reach` finds each of the configurations by a run of the same length, and proves that there is no other. */
export function expectSameConfigurations(reach, configurations, label) {
  const conditions = configurations.map(conditionFor);
  const found = conditions.map((condition) => {
    const { answer, steps } = reach(condition);
    return `${condition}: ${answer} in ${steps?.length}`;
  });
  expect(found, label).toEqual(configurations.map(({ depth }, index) => `${conditions[index]}: reachable in ${depth}`));
  const { answer, steps, caveats } = reach(conditions.map((condition) => `not (${condition})`).join(" and "));
  expect({ answer, run: steps?.length ? steps : undefined, caveats }, label).toEqual({ answer: "unreachable" });
}
