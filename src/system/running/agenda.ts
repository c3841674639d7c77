import { behaviorOf } from "../behavior.ts";
import type { Clock, Timer } from "../timers.ts";
import type { Frame } from "./frame.ts";
import type { Played } from "./played.ts";
import { FRESH, isFollowedByTurns, RUNNING, spent, type TimerTurn } from "./timer-slots.ts";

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
  /** By the timers that share a name, the item that has it now. */
  readonly #named = new Map<Timer["namesakes"], Pending>();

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
    const turns: TimerTurn[] = [];
    timers.turns = turns;
    const taken = take();
    const stands = taken.played.ending === "done";
    timers.turns = undefined;
    if (fired) this.#end(fired, 1);
    const { namesakes, part } = (fired ?? {}) as Partial<Timer>;
    if (namesakes && part && behaviorOf(part).chart.semantics.keepsOneItemAName) this.#named.delete(namesakes);
    if (fired && !stands) codes[slots.slotOfClock(fired) as number] = spent(fired, RUNNING);
    const written = new Set(slots.log.slice(0, slots.logged).filter((_, index) => index % 2 === 0));
    const changed = this.#frame.isStarting
      ? clocks
      : [...new Set([fired, ...Array.from(written, (slot) => clocks[slot - firstOfClocks])])];
    const codeOf = (clock: Clock): number => codes[slots.slotOfClock(clock) as number] as number;
    for (const clock of changed) {
      if (clock === undefined || isFollowedByTurns(clock)) continue;
      const code = codeOf(clock);
      if (code !== RUNNING) this.#end(clock);
      if (code & FRESH) {
        this.#start(clock, now);
        codes[slots.slotOfClock(clock) as number] = RUNNING;
      }
    }
    for (const turn of stands ? turns : []) this.#turn(turn, now);
    return taken;
  }

  #turn({ timer, starts, isByName }: TimerTurn, now: number): void {
    const { slots } = this.#frame;
    const { namesakes, sending } = timer;
    if (isByName && namesakes) this.#endNamed(namesakes);
    else if (!starts || !sending) this.#end(timer);
    if (!sending) slots.codes[slots.slotOfClock(timer) as number] = starts ? RUNNING : 0;
    const pending = starts && this.#start(timer, now);
    if (pending && namesakes) this.#named.set(namesakes, pending);
  }

  /** The item that has the name is the last of its timer's. */
  #endNamed(namesakes: Timer["namesakes"]): void {
    const pending = this.#named.get(namesakes);
    if (pending && this.pending.delete(pending)) this.#byClock.get(pending.clock)?.pop();
  }

  #start(clock: Clock, since: number): Pending {
    const pending = { clock, since };
    const own = this.#byClock.get(clock) ?? [];
    own.push(pending);
    this.#byClock.set(clock, own);
    this.pending.add(pending);
    return pending;
  }

  #end(clock: Clock, count = Number.POSITIVE_INFINITY): void {
    for (const each of this.#byClock.get(clock)?.splice(0, count) ?? []) this.pending.delete(each);
  }
}
