import type { Transition } from "../../model/machine.ts";
import { behaviorOf } from "../../system/behavior.ts";
import type { Happening } from "../../system/running/happening.ts";
import type { SystemPart } from "../../system/system-part.ts";

/** Parts of one type share their transitions, so it takes both to name one. */
export type PartTransition = readonly [part: SystemPart, transition: Transition];

/** Those that the part's diagram shows. */
export function transitionsIn(part: SystemPart): PartTransition[] {
  return behaviorOf(part).machine.transitions.flatMap((each) => (each.isRepeat ? [] : [[part, each] as const]));
}

export function takenIn(happened: readonly Pick<Happening, "part" | "transitions">[]): PartTransition[] {
  return happened.flatMap(({ part, transitions }) =>
    transitions.flatMap(({ written }) => (part && written && !written.isRepeat ? [[part, written] as const] : [])),
  );
}

/** Counts how often each transition has been added. */
export class TransitionTally {
  readonly #counts = new Map<SystemPart, Map<Transition, number>>();

  add(transitions: readonly PartTransition[], times = 1): void {
    for (const [part, transition] of transitions) {
      const own = this.#counts.get(part) ?? new Map<Transition, number>();
      this.#counts.set(part, own.set(transition, (own.get(transition) ?? 0) + times));
    }
  }

  has([part, transition]: PartTransition): boolean {
    return Boolean(this.#counts.get(part)?.get(transition));
  }
}
