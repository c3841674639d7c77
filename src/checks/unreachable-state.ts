import type { StateNode } from "../model/machine.ts";
import { aboutState, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

export function unreachableState(state: StateNode, { reach }: CheckedBehavior): TypeFinding | undefined {
  if (!reach.unreachable.has(state)) return undefined;
  const says = reach.targets.has(state)
    ? "cannot be reached: the transition to it never fires. Look at its guard, its priority and the format's rules."
    : "cannot be reached from the initial state. Add a transition to it, or remove it.";
  return aboutState(state, { code: "unreachable-state", severity: "error" }, says);
}
