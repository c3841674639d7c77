import { hasStopped, isActive, NOT_STARTED } from "../../statechart/configuration.ts";
import type { Step } from "../../statechart/step.ts";
import { type Invocation, runsName } from "../invocations.ts";
import type { Frame, Task } from "./frame.ts";
import { NO_DATA } from "./happening.ts";
import { initialOf, type Member } from "./slots.ts";

/** What a step of one machine does to a machine that it invokes: it is cancelled, and with `starts` begins afresh. */
export interface Turn {
  invocation: Invocation;
  starts: boolean;
}

export function turnsIn({ invocations, chart }: Member, before: Step["configuration"], taken: Step): Turn[] {
  const { active } = taken.configuration;
  return invocations.flatMap((invocation) => {
    const { state } = invocation;
    if (isActive(active, state) && !hasStopped(chart, active))
      return taken.entered.includes(state) ? { invocation, starts: true } : [];
    return isActive(before.active, state) && !hasStopped(chart, before.active) ? { invocation, starts: false } : [];
  });
}

/** Starts and cancels the members that others invoke, and tells those others of their ends. */
export class InvokedMembers {
  readonly #frame: Frame;
  readonly #start: (member: Member) => void;
  /** Each invoked member, with the task that offers the event of its end. */
  readonly #ends = new Map<Member, Task[]>();

  constructor(frame: Frame, start: (member: Member) => void, offering: (owner: Member, event: string) => Task[]) {
    this.#frame = frame;
    this.#start = start;
    for (const owner of frame.slots.members) {
      for (const { part, endEvent } of owner.invocations) {
        const member = frame.slots.memberOf(part);
        if (member) this.#ends.set(member, endEvent === undefined ? [] : offering(owner, endEvent));
      }
    }
  }

  has(member: Member): boolean {
    return this.#ends.has(member);
  }

  /** Is called after each step of a member's machine. */
  follow(member: Member, turns: readonly Turn[], hasEnded: boolean): void {
    const frame = this.#frame;
    for (const { invocation, starts } of turns) {
      const invoked = frame.slots.memberOf(invocation.part);
      if (!invoked) continue;
      this.#cancel(invoked);
      const { cause } = invocation;
      if (!starts || (cause && !frame.ask(frame.askerOf(member.part, runsName(invocation)), true, cause, true)))
        continue;
      frame.task++;
      frame.data = NO_DATA;
      this.#start(invoked);
    }
    if (hasEnded) frame.post(this.#ends.get(member) ?? [], NO_DATA);
  }

  /** It forgets its states, its history and its values, and so do the members that it invokes. */
  #cancel({ part, zones, first, invocations, timers }: Member): void {
    const { slots } = this.#frame;
    for (const timer of timers) this.#frame.timers.turn({ timer, starts: false });
    for (const [zone, code] of zones.encode(NOT_STARTED, zones.all).entries()) slots.write(first + zone, code);
    for (const holder of part.variables.values()) {
      const slot = slots.slotOf(holder);
      if (slot) slots.write(slot.index, slot.codeOf(initialOf(holder)));
    }
    for (const inner of invocations.flatMap((each) => slots.memberOf(each.part) ?? [])) this.#cancel(inner);
  }
}
