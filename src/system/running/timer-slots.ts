import { groupBy } from "../../model/collections.ts";
import type { ChartState } from "../../statechart/chart.ts";
import { hasStopped, isActive } from "../../statechart/configuration.ts";
import type { Step } from "../../statechart/step.ts";
import type { Clock, Timer } from "../timers.ts";
import type { Member, Slots } from "./slots.ts";

// A step knows nothing of time. It only leaves in a slot for each timer what it has done to that timer, and whoever
// keeps the time reads that: a simulation's agenda, or a search's zones.

/** The bits of such a slot. With none, the timer is off. */
export const RUNNING = 1;
/** The present step has started it. */
export const FRESH = 2;
/** A `send` has started it again while it ran. Those later ones have no clock, and may come at any time. */
export const MORE = 4;
/** From this bit up, a fresh timer has its place among those that the step has started. */
export const PLACE_SHIFT = 3;
const LAST_PLACE = 15;

/** What a step of one machine does to the timer of one of its states. */
export interface TimerTurn {
  timer: Timer;
  starts: boolean;
  /** A `cancel` stops it, and not the end of its state or its machine. */
  isByName?: boolean;
}

/** Whether the timers of its states start in the middle of a step, since they keep their order with its delayed sends. */
export function startsTimersOnEntry({ timers, chart }: Member): boolean {
  return chart.semantics.queuesOwnSends && timers.some(({ sending }) => sending) && timers.some(({ state }) => state);
}

const timersByState = new WeakMap<readonly Timer[], Map<ChartState | undefined, number[]>>();

/** What is left to do after a step. Those that start come in the order in which their states were entered. */
export function timerTurnsIn(
  member: Member,
  before: Step["configuration"],
  taken: Pick<Step, "configuration" | "entered">,
): TimerTurn[] {
  const { timers, chart } = member;
  const { active } = taken.configuration;
  if (timers.length > 0 && hasStopped(chart, active)) return timers.map((timer) => ({ timer, starts: false }));
  const haveStarted = startsTimersOnEntry(member);
  const byState = timersByState.get(timers) ?? groupBy(timers.keys(), (index) => timers[index]?.state);
  timersByState.set(timers, byState);
  const touched = [...new Set([...before.active, ...taken.entered])].flatMap((state) => byState.get(state) ?? []);
  const turns = touched
    .sort((a, b) => a - b)
    .flatMap((index) => {
      const timer = timers[index] as Timer;
      const state = timer.state as ChartState;
      const place = taken.entered.lastIndexOf(state);
      if (isActive(active, state)) return place < 0 || haveStarted ? [] : { timer, starts: true, place };
      return isActive(before.active, state) || (haveStarted && place >= 0) ? { timer, starts: false, place } : [];
    });
  return turns.sort((a, b) => a.place - b.place);
}

/** Whether the agenda follows each of its turns. A slot tells neither how many there were, nor their order with a send's. */
export function isFollowedByTurns(clock: Clock): boolean {
  const { sending, state, queue } = clock as Timer;
  return sending !== undefined || (state !== undefined && queue !== undefined);
}

export class TimerSlots {
  /** Where this is set, each turn of a timer that is followed by its turns is added. */
  turns: TimerTurn[] | undefined = undefined;
  /** How many the present step has started. */
  started = 0;
  readonly #slots: Slots;
  readonly #spares: Map<Timer | undefined, Timer[]>;

  constructor(slots: Slots) {
    this.#slots = slots;
    this.#spares = groupBy(slots.clocks as Timer[], ({ spareOf }) => spareOf);
  }

  /** Nothing happens to a timer that the cone leaves out. */
  turn(turn: TimerTurn): void {
    const spares = this.#spares.get(turn.timer);
    if (spares === undefined) this.#turnOne(turn);
    else if (!turn.starts) for (const timer of [turn.timer, ...spares]) this.#turnOne({ ...turn, timer });
    else {
      const isFree = (timer: Timer): boolean => this.#slots.read(this.#slots.slotOfClock(timer) as number) === 0;
      this.#turnOne({ ...turn, timer: [turn.timer, ...spares].find(isFree) ?? turn.timer });
    }
  }

  #turnOne(turn: TimerTurn): void {
    const { timer, starts } = turn;
    const slots = this.#slots;
    const slot = slots.slotOfClock(timer);
    if (slot === undefined) return;
    if (this.turns && isFollowedByTurns(timer)) this.turns.push(turn);
    // Once an item has lost its name, the slots do not tell which has it. Those without a clock may or may not come.
    if (turn.isByName && this.#codeOfName(timer) & MORE) return;
    const place = starts && timer.queue ? Math.min(LAST_PLACE, this.started++) << PLACE_SHIFT : 0;
    const pending = timer.sending ? slots.read(slot) : 0;
    const isFurther = pending > 0 || this.#codeOfName(timer) > 0;
    slots.write(slot, !starts ? 0 : isFurther ? pending | MORE : FRESH | place);
  }

  #codeOfName({ namesakes }: Timer): number {
    let code = 0;
    if (namesakes === undefined) return code;
    for (const each of namesakes) {
      const slot = this.#slots.slotOfClock(each);
      if (slot !== undefined) code |= this.#slots.read(slot);
    }
    return code;
  }

  fire(timer: Timer): void {
    const slot = this.#slots.slotOfClock(timer);
    if (slot !== undefined) this.#slots.write(slot, spent(timer, this.#slots.read(slot)));
  }
}

/** The code of a timer that has just fired. */
export function spent({ isPeriodic }: Clock, code: number): number {
  return isPeriodic ? FRESH : code & MORE;
}
