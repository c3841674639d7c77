import type { Expression, Statement } from "../../model/code/tree.ts";
import type { System } from "../system.ts";
import { type Holder, hasMachine, type SystemPart, type VariableHolder, variablesNamedIn } from "../system-part.ts";
import { type Timer, timersOf } from "../timers.ts";

/** As much of a system as a question needs. It runs the same with or without the rest. */
export interface Cone {
  /** In the system's order. An item for any other part is lost. */
  machines: SystemPart[];
  /** Those that need a slot. Any other that its code reads is external, or never changes. */
  variables: VariableHolder[];
  timers: Timer[];
  /** The machines' other timers, which cannot affect the question. A search never fires them. */
  stopped?: Timer[];
  /** False only where none of its machines' code can fail. */
  mayRaise?: boolean;
  holds(holder: Holder): boolean;
  /** Whether a statement of the part's, or a field of the data that one sends, is worked out. */
  runs(part: SystemPart, code: Statement | Expression): boolean;
}

export function wholeCone({ parts }: System): Cone {
  return {
    machines: parts.filter(hasMachine),
    variables: [
      ...variablesNamedIn(parts).filter(({ variable }) => !variable.external && variable.computed === undefined),
      ...parts.filter((part) => hasMachine(part) && part.type.semantics === "tg-model").map(({ started }) => started),
    ],
    timers: parts.flatMap(timersOf),
    holds: () => true,
    runs: () => true,
  };
}
