import { INLINE_GUARD } from "../../model/bundle.ts";
import { bindCode } from "../../model/code/bind-code.ts";
import { type Expression, nodesOf } from "../../model/code/tree.ts";
import type { Machine } from "../../model/machine.ts";

/** Whether a condition only asks which states are active. */
export function isStateTest(condition: Expression): boolean {
  return nodesOf(condition).every(({ op }) => op === "state" || op === "not" || op === "and" || op === "or");
}

/** By name, the texts of the guards that only test the machine's own states. */
export function ownStateTests(machine: Machine): Map<string, string> {
  const { conditions } = bindCode({ machine }, []);
  return new Map(
    [...machine.guards.values(), ...machine.transitionGuards].flatMap((guard) => {
      const bound = conditions.get(guard);
      // Inline guards share their placeholder.
      const isKept = bound && isStateTest(bound) && guard.name !== INLINE_GUARD;
      return isKept && guard.condition ? [[guard.name, guard.condition.text] as const] : [];
    }),
  );
}
