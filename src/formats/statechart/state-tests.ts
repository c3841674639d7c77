import { bindCode } from "../../model/code/bind-code.ts";
import { type Expression, nodesOf } from "../../model/code/tree.ts";
import type { Machine } from "../../model/machine.ts";

/** Whether a condition only asks which states are active. */
export function isStateTest(condition: Expression): boolean {
  return nodesOf(condition).every(({ op }) => op === "state" || op === "not" || op === "and" || op === "or");
}

/** By name, the declared guards that only test the machine's own states. */
export function ownStateTests(machine: Machine): Map<string, Expression> {
  const { conditions } = bindCode({ machine }, []);
  return new Map(
    [...machine.guards].flatMap(([name, guard]) => {
      const condition = conditions.get(guard);
      return condition && isStateTest(condition) ? [[name, condition] as const] : [];
    }),
  );
}
