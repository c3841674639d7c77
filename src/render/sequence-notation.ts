import type { SequenceMessage, SequenceViewData } from "../records/views.ts";

// What is written on a sequence diagram, in whichever format.

const OUTCOME_WORDS = {
  input: { fired: "", no_match: " (no transition)", guard_failed: " (guard fails)" },
  item: { fired: "", no_match: " (dropped)", guard_failed: " (guard fails)" },
};

export function messageLabel({ name, kind, outcome, target }: SequenceMessage): string {
  return (name || "(no event)") + (target === null ? "" : OUTCOME_WORDS[kind][outcome]);
}

/** The target's new states, if it has taken a transition. */
export function newStates({ outcome, from, to }: SequenceMessage): string | undefined {
  return outcome === "fired" || from.join() !== to.join() ? to.join(", ") : undefined;
}

export function lifelineLabel({ path, name }: SequenceViewData["lifelines"][number]): string {
  return path || name;
}
