import { type Data, type Happening, keyOfData } from "./happening.ts";
import type { Member, Slots } from "./slots.ts";

/** One member's dealings with one event. */
export interface Inbox {
  member: Member;
  event: string;
  /** The innermost call with it that has not returned. */
  open: OpenEvent | undefined;
}

interface OpenEvent {
  inbox: Inbox;
  data: Data | undefined;
  /** The code of the state in which the member was. */
  from: number;
  /** The codes that its timers had, if it has any. */
  timers: number[] | undefined;
  /** It has returned once fewer tasks than this are waiting. */
  waiting: number;
  outer: OpenEvent | undefined;
  happening: Happening | undefined;
}

/** The calls of tg-model's `dispatch_event` that have not returned, as Python has them on its stack. */
export class OpenEvents {
  readonly #slots: Slots;
  readonly #open: OpenEvent[] = [];

  constructor(slots: Slots) {
    this.#slots = slots;
  }

  open(inbox: Inbox, data: Data, waiting: number, happening: Happening | undefined): void {
    const from = this.#slots.read(inbox.member.first);
    const own = inbox.member.timers;
    const timers =
      own.length > 0 ? own.map((timer) => this.#slots.read(this.#slots.slotOfClock(timer) as number)) : undefined;
    inbox.open = { inbox, data, from, timers, waiting, outer: inbox.open, happening };
    this.#open.push(inbox.open);
  }

  /** Ends those that have returned, now that only so many tasks are waiting. With `hasFailed`, their states are put back. */
  close(waiting: number, hasFailed = false): void {
    const all = this.#open;
    while (all.length > 0 && (all[all.length - 1] as OpenEvent).waiting > waiting) {
      const { inbox, outer, from, timers, happening } = all.pop() as OpenEvent;
      inbox.open = outer;
      // tg-model keeps one payload for each part and event, so the inner call has cleared that of the outer one.
      if (outer) outer.data = undefined;
      if (!hasFailed) continue;
      this.#slots.write(inbox.member.first, from);
      for (const [index, timer] of inbox.member.timers.entries())
        if (timer.state) this.#slots.write(this.#slots.slotOfClock(timer) as number, timers?.[index] as number);
      if (happening) Object.assign(happening, { to: happening.from, hasFailed });
    }
  }

  /** The data of the member's innermost call, or of that with this event. */
  dataOf(member: Member, event?: string): Data | undefined {
    for (let index = this.#open.length - 1; index >= 0; index--) {
      const { inbox, data } = this.#open[index] as OpenEvent;
      if (inbox.member === member && inbox.event === (event ?? inbox.event)) return data;
    }
    return undefined;
  }

  /** Equal where the same calls are open, with the same data. `withStates` also needs the states that they began in. */
  key(withStates: boolean): unknown[] {
    return this.#open.map(({ inbox, data, from, waiting }) => [
      inbox.member.first,
      inbox.event,
      waiting,
      data && keyOfData(data),
      withStates && from,
    ]);
  }

  /** Equal where a failure would put back the same states. */
  keyOfStates(): string {
    const outermost = new Map(this.#open.toReversed().map(({ inbox, from }) => [inbox.member.first, from]));
    return [...outermost].sort(([a], [b]) => a - b).join(" ");
  }
}
