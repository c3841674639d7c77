import { count } from "../../model/count.ts";
import type { DerivedTests, NamedTransition, UnfiredTransition } from "./derive-tests.ts";

/** `pump: idle → running on start [primed]` */
function describeTransition({ part, from, to, event, guard }: NamedTransition): string {
  return `${part && `${part}: `}${from} → ${to || "(stays)"}${event && ` on ${event}`}${guard && ` [${guard}]`}`;
}

/** How much the runs and the scenarios cover, and each transition that no run fires. */
export function describeCoverage(tests: DerivedTests): string[] {
  const { model, runs, transitions, fired, cannotFire, undecided, scenarios } = tests;
  const steps = runs.reduce((sum, { played }) => sum + played.length - 1, 0);
  const listed = (title: string, list: readonly UnfiredTransition[]): string[] =>
    list.map((each) => `${title}: ${describeTransition(each)}. ${each.reason}`);
  const number = (amount: number): string => amount.toLocaleString("en");
  // Rounded down, so that 100% means all.
  const share = fired === 0 ? "" : ` (${Math.floor((100 * scenarios.fired) / fired)}%)`;
  return [
    ...listed("Cannot fire", cannotFire),
    ...listed("Undecided", undecided),
    `${model.name}: ${number(fired)} of ${count(transitions, "transition")} fired by ${count(runs.length, "run")} of ${count(steps, "step")} in all.`,
    scenarios.declared === 0
      ? "The model declares no scenario."
      : `The scenarios that pass, ${number(scenarios.passed)} of ${number(scenarios.declared)}, fire ${number(scenarios.fired)} of these ${number(fired)}${share}.`,
  ];
}

export function describeMissed({ scenarios }: DerivedTests): string[] {
  return scenarios.declared === 0 ? [] : scenarios.missed.map((each) => `In no scenario: ${describeTransition(each)}`);
}
