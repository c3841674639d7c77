import type { Expression } from "../../model/code/tree.ts";
import { quote } from "../../model/diagnostic.ts";
import type { Rule } from "../../model/machine.ts";
import { lengthOf, showTime } from "../../model/time.ts";
import type { Origin } from "../causes.ts";
import { compileTruth } from "../running/compile-expression.ts";
import type { Frame } from "../running/frame.ts";
import type { Monitor, Watch } from "../running/monitor.ts";
import type { Slots } from "../running/slots.ts";
import { FRESH, RUNNING } from "../running/timer-slots.ts";
import type { Sought } from "../search/find-goal.ts";
import type { Space } from "../search/space.ts";
import type { SystemPart } from "../system-part.ts";
import type { Clock } from "../timers.ts";

/** What a rule asks from the moment at which its trigger holds. */
export interface Terms {
  origin: Origin;
  trigger: Expression;
  /** From when this holds, nothing is asked any more. */
  release?: Expression;
  /** It must not hold until then. */
  forbidden?: Expression;
  /** The release must come within so many microseconds. With infinity, the time is only measured. */
  within?: number;
}

const OPEN = 0;
const BROKEN = 1;
/** The step has ended one obligation, and may have opened the next. */
const RELEASED = 2;

/**
 * The monitor of every rule that has a trigger. One that is triggered again while it is open keeps its first deadline,
 * since the same release ends both.
 */
export class Obligation implements Monitor {
  readonly bits = [2, 1, 1];
  readonly clock?: Clock;
  readonly marks: number[];
  readonly readsTheWorld: boolean;
  /** The trigger has held in some step that the search has taken. */
  isTriggered = false;
  /** It has read a value that is not known. */
  isDoubted = false;
  readonly #terms: Terms;

  constructor(terms: Terms) {
    const { origin, trigger, release, forbidden, within } = terms;
    this.#terms = terms;
    if (within !== undefined) this.clock = { low: within, high: Number.POSITIVE_INFINITY, isPastLow: true };
    this.readsTheWorld = origin.part.code
      .nodesIn([trigger, release ?? [], forbidden ?? []].flat())
      .some((node) => node.op === "variable" && node.variable.external);
    // Only a search for loops needs it.
    this.marks = this.readsTheWorld && !forbidden && !this.clock ? [RELEASED] : [];
  }

  attach(frame: Frame, first: number): Watch {
    const { slots } = frame;
    const { trigger, release, forbidden } = this.#terms;
    const isTriggered = this.#test(trigger, frame);
    const isReleased = this.#test(release, frame);
    const isForbidden = this.#test(forbidden, frame);
    let openings = 0;
    const look = (): void => {
      const wasOpen = slots.read(first + OPEN) !== 0;
      if (!wasOpen && !isTriggered()) return;
      this.isTriggered = true;
      if (isReleased()) {
        slots.write(first + OPEN, 0);
        if (wasOpen && this.marks.length > 0) slots.write(first + RELEASED, 1);
        return;
      }
      if (!wasOpen) {
        openings++;
        slots.write(first + OPEN, this.clock ? FRESH : RUNNING);
      }
      if (isForbidden()) slots.write(first + BROKEN, 1);
    };
    function onClock(): void {
      slots.write(first + OPEN, 0);
      slots.write(first + BROKEN, 1);
    }
    return { look, onClock, openings: () => openings };
  }

  /** A value that is not known makes it an opaque choice. */
  #test(condition: Expression | undefined, frame: Frame): () => boolean {
    if (!condition) return () => false;
    const { origin } = this.#terms;
    const truth = compileTruth(condition, { frame, origin, isJudged: true });
    const asker = frame.askerOf(origin.part, "");
    return () => {
      const value = truth();
      if (typeof value === "boolean") return value;
      this.isDoubted = true;
      return frame.ask(asker, true, value.cause, true);
    };
  }
}

/** In a space whose first monitor is an obligation. */
export function isOpenIn({ stepper: { packing, runner } }: Space, here: Int32Array): boolean {
  return packing.codeIn(here, runner.slots.firstOfMonitor + OPEN) !== 0;
}

export function brokenIn({ stepper: { packing, runner } }: Space): Sought {
  const slot = runner.slots.firstOfMonitor + BROKEN;
  return {
    at: (here) => (packing.codeIn(here, slot) === 0 ? "no" : "yes"),
    within: ({ sets, order }, set) => sets.select(set, order.indexOf(slot), 1),
  };
}

/** The same two, of the obligation whose slots begin at `first`. */
export function isOpenAt(slots: Slots, first: number): boolean {
  return slots.read(first + OPEN) !== 0;
}

export function isBrokenAt(slots: Slots, first: number): boolean {
  return slots.read(first + BROKEN) !== 0;
}

/** An upload refuses a delay whose variable has no fitting value. */
export function deadlineOf(part: SystemPart, { within }: Rule): number | undefined {
  return within && Number(lengthOf(within, (name) => part.variables.get(name)?.variable.initial));
}

/** What is wrong where a `never` rule is broken. */
export function saysForbidden({ condition, trigger, until }: Rule): string {
  const after = trigger ? ` after ${quote(trigger.text)}` : "";
  return `${quote(condition.text)} holds${after}${until ? `, and before ${quote(until.text)}` : ""}.`;
}

export function saysMissed({ trigger, condition }: Rule, openedAt: number, within: number): string {
  return `${quote(trigger?.text ?? "")} held at ${showTime(openedAt)}, and ${quote(condition.text)} did not within ${showTime(within)}.`;
}
