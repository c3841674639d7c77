import type { Clock } from "../timers.ts";
import type { Frame } from "./frame.ts";
import type { Played } from "./played.ts";
import { FRESH, PLACE_SHIFT, RUNNING, spent } from "./timer-slots.ts";

/** One start of a clock. `since` is a time in a simulation, and the number of a step in a run whose times are still open. */
export interface Pending {
  clock: Clock;
  since: number;
}

/** The clocks that run, in the order of their starts. It follows the steps of one run by what they leave in the slots. */
export class Agenda {
  readonly pending = new Set<Pending>();
  readonly #frame: Frame;
  readonly #byClock = new Map<Clock, Pending[]>();

  constructor(frame: Frame) {
    this.#frame = frame;
  }

  /** The oldest start of the clock that has not ended. */
  oldest(clock: Clock): Pending | undefined {
    return this.#byClock.get(clock)?.[0];
  }

  /** Takes a step at `now`, in which `fired` fires if it is given. That is spent even if the step is taken back. */
  follow<Taken extends { played: Played }>(now: number, fired: Clock | undefined, take: () => Taken): Taken {
    const { slots, timers } = this.#frame;
    const { clocks, firstOfClocks, codes } = slots;
    if (clocks.length === 0) return take();
    const sends: NonNullable<typeof timers.sends> = [];
    timers.sends = sends;
    const taken = take();
    const stands = taken.played.ending === "done";
    timers.sends = undefined;
    if (fired) this.#end(fired, 1);
    if (fired && !stands) codes[slots.slotOfClock(fired) as number] = spent(fired, RUNNING);
    const written = new Set(slots.log.slice(0, slots.logged).filter((_, index) => index % 2 === 0));
    const changed = this.#frame.isStarting
      ? clocks
      : [...new Set([fired, ...Array.from(written, (slot) => clocks[slot - firstOfClocks])])];
    const codeOf = (clock: Clock): number => codes[slots.slotOfClock(clock) as number] as number;
    const others = changed.filter(
      (clock): clock is Clock => clock !== undefined && !("sending" in clock && clock.sending),
    );
    for (const clock of others.sort((a, b) => (codeOf(a) >> PLACE_SHIFT) - (codeOf(b) >> PLACE_SHIFT))) {
      const code = codeOf(clock);
      if (code !== RUNNING) this.#end(clock);
      if (code & FRESH) {
        this.#start(clock, now);
        codes[slots.slotOfClock(clock) as number] = RUNNING;
      }
    }
    for (const { timer, starts } of stands ? sends : []) {
      if (starts) this.#start(timer, now);
      else this.#end(timer);
    }
    return taken;
  }

  #start(clock: Clock, since: number): void {
    const pending = { clock, since };
    const own = this.#byClock.get(clock) ?? [];
    own.push(pending);
    this.#byClock.set(clock, own);
    this.pending.add(pending);
  }

  #end(clock: Clock, count = Number.POSITIVE_INFINITY): void {
    for (const each of this.#byClock.get(clock)?.splice(0, count) ?? []) this.pending.delete(each);
  }
}
