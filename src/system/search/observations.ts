import type { Transition } from "../../model/machine.ts";
import type { ChartState } from "../../statechart/chart.ts";
import type { Cause } from "../causes.ts";
import type { Ending, Incident } from "../running/happening.ts";
import type { ReactionOptions } from "../running/reactions.ts";
import type { Offer } from "../running/runner.ts";
import { type Holder, innermostNames, type SystemPart } from "../system-part.ts";
import { isFree } from "./certainty.ts";
import { picksOf, type Way } from "./stepper.ts";
import type { Move } from "./transition-system.ts";

/** A step that a search has taken, and the configuration in which it did. The start has none. */
export interface Witness {
  from?: Int32Array;
  move: Move;
  /** Neither it nor the way to that configuration needs an opaque choice. */
  isReal: boolean;
}

/** An item has really come to a part that had no transition on it. */
export interface Drop {
  part: SystemPart;
  item: string;
  /** Where it first did, and the names of the states in which it ever has. */
  first: readonly ChartState[];
  states: Set<string>;
  witness: Witness;
}

/** Code has failed, or has given a value that is out of bounds. */
export interface Mishap {
  cause: Cause;
  witness: Witness;
}

/** What a search has seen on its way. It keeps a shortest real run for each, or else one that might happen. */
export class Observations {
  readonly drops = new Map<string, Drop>();
  /** By the piece of code. */
  readonly raises = new Map<string, Mishap>();
  readonly breaches = new Map<Holder, Mishap>();
  endless?: { ending: Ending; witness: Witness };
  /** The code that has run and that may do anything, and all on which an opaque choice has been made. */
  readonly doubts = new Set<Cause>();
  readonly opaque = new Set<Cause>();
  /** Says whether a configuration is really reached. */
  isReal = (_: Int32Array): boolean => true;
  readonly #seen = new Map<SystemPart, Set<ChartState | Transition>>();
  readonly #noted = new WeakSet<Incident>();

  readonly observe: Required<ReactionOptions>["observe"] = ({ member: { part } }, { entered, transitions }) => {
    const seen = this.seenIn(part);
    for (const state of entered) seen.add(state);
    for (const { written } of transitions) if (written) seen.add(written);
  };

  /** The states that the part may have entered, and the transitions that it may have taken. */
  seenIn(part: SystemPart): Set<ChartState | Transition> {
    const seen = this.#seen.get(part) ?? new Set();
    this.#seen.set(part, seen);
    return seen;
  }

  noteCauses({ choices, incidents }: Way): void {
    for (let index = 0; index < choices.length; index++) {
      const cause = choices[index]?.cause;
      if (cause && this.opaque.size < MOST_CAUSES) this.opaque.add(cause);
    }
    for (let index = 0; index < incidents.length; index++) {
      const incident = incidents[index];
      if (incident?.kind === "doubt") this.doubts.add(incident.cause);
    }
  }

  /** Is told of each way that is taken, and of the configuration in which it is. */
  note(way: Way, from: Int32Array | undefined, offer: Offer | undefined): void {
    const { ending, incidents, choices } = way;
    this.noteCauses(way);
    if (ending === "done" && incidents.length === 0) return;

    const isFromReal = !from || this.isReal(from);
    const isPlain = isFree(way) && isFromReal;
    const witness = (isReal: boolean): Witness => ({
      from: from?.slice(),
      move: { offer, picks: picksOf(choices) },
      isReal,
    });
    const isBetter = (known: { witness: Witness } | undefined, isReal: boolean): boolean =>
      !known || (isReal && !known.witness.isReal);
    const isSure = way.isCertain && isFromReal;
    if ((ending === "endless" || ending === "restless") && isBetter(this.endless, isSure))
      this.endless = { ending, witness: witness(isSure) };
    for (const incident of incidents) {
      if (incident.kind === "raise") {
        const { cause } = incident;
        const key = `${cause.part.order} ${cause.subject}`;
        if (isBetter(this.raises.get(key), isSure)) this.raises.set(key, { cause, witness: witness(isSure) });
      }
      if (ending !== "done") continue;
      if (incident.kind === "breach" && isBetter(this.breaches.get(incident.holder), isPlain))
        this.breaches.set(incident.holder, { cause: incident.cause, witness: witness(isPlain) });
      if (incident.kind === "drop" && isPlain && !this.#noted.has(incident)) {
        const { part, item, active } = incident;
        const key = `${part.order} ${item}`;
        const drop = this.drops.get(key) ?? { part, item, first: active, states: new Set(), witness: witness(true) };
        this.drops.set(key, drop);
        for (const name of innermostNames(active)) drop.states.add(name);
        this.#noted.add(incident);
      }
    }
  }
}

const MOST_CAUSES = 100;
