import type { Transition } from "../../model/machine.ts";
import type { ChartState } from "../../statechart/chart.ts";
import type { ReactionOptions } from "../running/reactions.ts";
import type { RunStep } from "../running/run.ts";
import type { Ending } from "../running/runner.ts";
import { innermostNames, type SystemPart } from "../system-part.ts";
import type { Way } from "./stepper.ts";

/** A step that a search has taken, and the index of the configuration in which it did. The start has none. */
export interface Witness {
  from?: number;
  steps: RunStep[];
}

/** An item has come to a part that had no transition on it. */
export interface Drop {
  part: SystemPart;
  kind: string;
  /** Where it first did, and the names of the states in which it ever has. */
  first: readonly ChartState[];
  states: Set<string>;
  witness: Witness;
}

/** What a search has seen on its way. A search goes breadth first, so each witness ends a shortest run. */
export class Observations {
  readonly drops = new Map<string, Drop>();
  endless?: { ending: Exclude<Ending, "done">; witness: Witness };
  /** The witnesses that wait for their step to end, so that all its guards are known. */
  readonly #open: Witness[] = [];
  readonly #seen = new Map<SystemPart, Set<ChartState | Transition>>();
  /** Where this is set, it is told of the step in which each transition is first taken. */
  onFirstTaken?: (part: SystemPart, transition: Transition, witness: Witness) => void;

  readonly observe: Required<ReactionOptions>["observe"] = ({ part }, taken, offered) => {
    const seen = this.seenIn(part);
    for (const state of taken.entered) seen.add(state);
    for (const { written } of taken.transitions) {
      if (!written || seen.has(written)) continue;
      seen.add(written);
      this.onFirstTaken?.(part, written, this.#newWitness());
    }
    if (!offered?.handler.isItem || taken.outcome !== "no_match") return;

    const { event: kind } = offered.handler;
    const { active } = offered.before;
    const key = `${part.order} ${kind}`;
    const drop = this.drops.get(key) ?? { part, kind, first: active, states: new Set(), witness: this.#newWitness() };
    this.drops.set(key, drop);
    for (const name of innermostNames(active)) drop.states.add(name);
  };

  /** The states that the part has entered, and the transitions that it has taken. */
  seenIn(part: SystemPart): Set<ChartState | Transition> {
    const seen = this.#seen.get(part) ?? new Set();
    this.#seen.set(part, seen);
    return seen;
  }

  /** Is told of the end of each step, and of the configuration in which it was taken. */
  conclude({ ending, steps }: Way, from: number | undefined): void {
    // A loop within one machine that needs a guard to keep its value is an ordinary way to wait.
    const isEndless = ending === "endless" || (ending === "restless" && !steps()[0]?.guards);
    if (isEndless) this.endless ??= { ending, witness: this.#newWitness() };
    for (let witness = this.#open.pop(); witness; witness = this.#open.pop())
      Object.assign(witness, { from, steps: steps() });
  }

  #newWitness(): Witness {
    const witness = { steps: [] };
    this.#open.push(witness);
    return witness;
  }
}
