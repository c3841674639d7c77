import type { StateNode } from "../model/machine.ts";
import { aboutState, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

const SYSML_ADVICE = "Say where it starts, as in `entry; then idle;`.";

export function* missingStart({ machine, chart, reach }: CheckedBehavior): Generator<TypeFinding> {
  const first = machine.states.find((state) => !state.parent);
  if (!first || reach.hasStart) return;
  const severity = chart.semantics.isSketch ? "warning" : "error";
  const advice = machine.semantics === "sysml" ? SYSML_ADVICE : "Mark the state in which it starts as initial.";
  const message = `The machine has no initial state. ${advice}`;
  yield { ...aboutState(first, { code: "no-initial-state", severity }, ""), message };
}

export function missingInitial(state: StateNode, { machine, chart, reach }: CheckedBehavior): TypeFinding | undefined {
  // Without inheritance, a state with states inside it is a place to rest like any other.
  if (chart.semantics.nesting !== "inherits" || !reach.withoutInitial.has(chart.stateOf(state))) return undefined;
  const advice = machine.semantics === "sysml" ? SYSML_ADVICE : "Mark one, or lead transitions straight to one.";
  const says = `is entered, but no state inside it is initial. ${advice}`;
  return aboutState(state, { code: "no-initial-state", severity: "warning" }, says);
}
