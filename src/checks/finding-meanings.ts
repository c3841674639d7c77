import type { Finding } from "./finding.ts";

/** Each kind of finding in a sentence, for tools that list the kinds. */
export const FINDING_MEANINGS: Record<Finding["code"], string> = {
  "unreachable-state": "No run of the machine enters a state.",
  "dead-end-state": "A state has no way out, and is not marked final.",
  "no-initial-state": "A machine or a composite state has no initial state.",
  "ambiguous-transition": "Two transitions on one event have the same guard and priority.",
  "unused-event": "An event is declared and never used.",
  "unused-guard": "A guard is declared and never used.",
  "unused-action": "An action is declared and never run.",
  "unreachable-action": "No path from the start of a flow leads to an action.",
  "shadowed-branch": "An earlier branch of a decision is always taken instead.",
  "decision-without-default": "A flow stops if none of a decision's guards holds.",
  "endless-flow": "No path through a flow ends.",
  "item-not-accepted": "An item arrives at a part that neither takes it nor passes it on.",
  "scenario-fails": "A scenario does not run as it is written.",
  "nesting-ignored": "A tg-model machine reads as if nesting changed how it runs.",
  "exploration-incomplete":
    "Something could not be decided, since a search reached a limit or met code that cannot be read.",
  "rule-broken": "A run breaks a rule.",
  "rule-vacuous": "A rule holds only because it never applies.",
  "endless-cascade": "A step never ends, or timers fire for ever while no time passes.",
  deadlock: "Parts can wait for each other for ever.",
  "state-never-reached": "The parts together never reach a state that its machine alone can.",
  "transition-never-fires": "The parts together never take a transition that its machine alone can.",
  "out-of-range": "A run gives a variable or a field a value outside its bounds.",
  "code-raises": "A run comes to code that fails.",
  "runtime-differs": "tg-model does not run the model as it is drawn.",
  "requirement-fails": "A constraint of a requirement does not hold with the model's values.",
  "item-dropped": "An item can arrive in a state that has no transition on it.",
};
