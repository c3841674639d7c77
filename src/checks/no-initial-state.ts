import type { StateNode } from "../model/machine.ts";
import { aboutState, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

export function* missingStart({ machine, chart, reach }: CheckedBehavior): Generator<TypeFinding> {
  const first = machine.states.find((state) => !state.parent);
  if (!first || reach.hasStart) return;
  const severity = chart.semantics.isSketch ? "warning" : "error";
  const message = "The machine has no initial state. Mark the state in which it starts as initial.";
  yield { ...aboutState(first, { code: "no-initial-state", severity }, ""), message };
}

export function missingInitial(state: StateNode, { chart, reach }: CheckedBehavior): TypeFinding | undefined {
  // Without inheritance, a state with states inside it is a place to rest like any other.
  if (chart.semantics.nesting !== "inherits" || !reach.withoutInitial.has(chart.stateOf(state))) return undefined;
  const says = "is entered, but no state inside it is initial. Mark one, or lead transitions straight to one.";
  return aboutState(state, { code: "no-initial-state", severity: "warning" }, says);
}
