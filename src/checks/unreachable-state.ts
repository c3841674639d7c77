import type { StateNode } from "../model/machine.ts";
import type { CheckedBehavior, TypeFinding } from "./type-finding.ts";
import { aboutState } from "./type-finding.ts";

export function unreachableState(state: StateNode, { reach }: CheckedBehavior): TypeFinding | undefined {
  if (!reach.unreachable.has(state)) return undefined;
  const says = "cannot be reached from the initial state. Add a transition to it, or remove it.";
  return aboutState(state, { code: "unreachable-state", severity: "error" }, says);
}
