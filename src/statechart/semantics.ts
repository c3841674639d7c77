import { EXECUTION_ERROR, type SemanticsName } from "../model/bundle.ts";
import type { Machine } from "../model/machine.ts";

/** The points in which a format departs from the algorithm of the W3C's SCXML recommendation. */
export interface Semantics {
  /**
   * What it means that a state stands inside another.
   * - `inherits`: the outer state is active too, and its transitions apply.
   * - `enters`: the outer state is active too, but its transitions do not apply.
   * - `draws`: nothing. Each state stands alone, and no entry or exit action runs.
   */
  nesting: "inherits" | "enters" | "draws";
  /**
   * Which of a state's transitions is tried first, among those of the highest priority.
   * - `declared`: the first declared.
   * - `guarded-first`: one with a guard, then the first declared.
   * - `agent`: as in `agent-transitions.ts`.
   */
  precedence: "declared" | "guarded-first" | "agent";
  /**
   * When an eventless transition is taken, other than one out of a choice, fork or join, which never waits.
   * - `at-once`: as soon as it is enabled.
   * - `on-request`: in a step without an event, and only once the machine inside its source has ended.
   */
  eventless: "at-once" | "on-request";
  /**
   * Which events a transition's event stands for.
   * - `exact`: itself alone.
   * - `prefix`: `a` and `a.*` stand for `a` and `a.b`, and `*` for any. The first declared is tried first.
   * - `wildcard`: only `a.*` does, and `*`. The most specific is tried first.
   */
  matching: "exact" | "prefix" | "wildcard";
  /** A level with one state and no initial one starts in that state, if that has states inside it. */
  entersLoneState: boolean;
  /**
   * Which of the transitions that leave a region, and end inside its parallel state, do not leave that state itself.
   * The recommendation's algorithm has `none`, but SCION and the SCXML test framework have `within-a-region`.
   */
  staysInParallel: "none" | "within-a-region" | "all";
  /** Transitions that are taken together run their effects in the order of their declarations, and not of their regions. */
  ordersEffectsAsDeclared: boolean;
  /** A state is not offered an event that a state inside it takes, even if the two would leave no common state. */
  innerConsumes: boolean;
  /**
   * A transition to a history state enters each state between that one's parent and what it restores, even one that it
   * has not left. It does not leave its source if it restores that.
   */
  reentersOnHistory: boolean;
  /** An eventless transition that changes no state and assigns nothing is not taken again before the next event. */
  restsOnceUnchanged: boolean;
  /** An action that tests a state sees those that were active before the transition. */
  actionsSeeOldStates: boolean;
  /** What a machine sends to itself waits in a queue of its own, and does not go ahead of what it sent before. */
  queuesOwnSends: boolean;
  /** That queue is the one in which inputs wait, so an input that has come in the meantime is taken first. */
  inputsOvertakeOwnSends: boolean;
  /** A name for `cancel` stands only for the last item that was sent under it, and for none once any of them has come. */
  keepsOneItemAName: boolean;
  /** A final state at the top stops the machine, and the exit actions of all active states run. */
  exitsAtEnd: boolean;
  /**
   * Code that fails does not take its step back, but raises this event. A guard is then false, and the actions that
   * follow one are skipped, up to the next that starts a block.
   */
  failureEvent?: string;
  /**
   * An eventless transition is tried just once, when its source has been entered or the machine inside that has ended,
   * unless it `watches`.
   */
  triesOnce: boolean;
  /** Arrows only say what can follow. Of two that look alike either may be taken, and a choice's labels are guards. */
  isSketch: boolean;
}

const SCXML: Semantics = {
  nesting: "inherits",
  precedence: "declared",
  eventless: "at-once",
  matching: "prefix",
  entersLoneState: false,
  staysInParallel: "none",
  ordersEffectsAsDeclared: false,
  innerConsumes: false,
  reentersOnHistory: false,
  restsOnceUnchanged: false,
  actionsSeeOldStates: false,
  queuesOwnSends: true,
  inputsOvertakeOwnSends: false,
  keepsOneItemAName: false,
  exitsAtEnd: true,
  triesOnce: false,
  isSketch: false,
};
const PLAIN: Semantics = {
  ...SCXML,
  matching: "exact",
  eventless: "on-request",
  queuesOwnSends: false,
  exitsAtEnd: false,
};
const BUNDLE: Semantics = { ...PLAIN, precedence: "guarded-first", entersLoneState: true };

const SEMANTICS: Record<SemanticsName, Semantics> = {
  scxml: {
    ...SCXML,
    failureEvent: EXECUTION_ERROR,
    staysInParallel: "within-a-region",
    inputsOvertakeOwnSends: true,
    ordersEffectsAsDeclared: true,
  },
  xstate: {
    ...SCXML,
    matching: "wildcard",
    staysInParallel: "all",
    innerConsumes: true,
    reentersOnHistory: true,
    restsOnceUnchanged: true,
    actionsSeeOldStates: true,
    keepsOneItemAName: true,
  },
  sysml: { ...PLAIN, eventless: "at-once", triesOnce: true, queuesOwnSends: true },
  bundle: BUNDLE,
  mermaid: { ...BUNDLE, isSketch: true },
  "tg-model": { ...PLAIN, nesting: "draws" },
  agent: { ...PLAIN, nesting: "enters", precedence: "agent" },
};

export function semanticsNamed(name: SemanticsName): Semantics {
  return SEMANTICS[name];
}

export function semanticsOf({ semantics, noInheritance }: Machine): Semantics {
  const named = SEMANTICS[semantics];
  return noInheritance && named.nesting === "inherits"
    ? { ...named, nesting: "enters", entersLoneState: false }
    : named;
}
