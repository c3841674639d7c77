import { showTime } from "../../model/time.ts";
import type { Pending } from "../running/agenda.ts";
import { endingWith, type RunStep } from "../running/run.ts";
import type { Clock } from "../timers.ts";
import { type Constraint, schedule } from "./schedule.ts";

/** One move of a run whose times are still open. The first is the start. */
export interface Moment {
  /** What a user's run says for it. One that offers nothing can still set variables. */
  step?: RunStep;
  set?: RunStep["set"];
  /** The start of the clock that fires in it. */
  fired?: Pending;
  /** Nothing happens in it but that time has passed. */
  isWait?: boolean;
  /** The clocks that run after it, in the order of their starts. */
  pending: readonly Pending[];
}

/** What time asks of the moves: no clock fires too soon, and none is left to run too long. */
function constraintsOn(moments: readonly Moment[]): Constraint[] {
  const constraints: Constraint[] = [];
  const lastSeen = new Map<Pending, number>();
  const deadlineOf = ({ clock, since }: Pending, index: number): Constraint => ({
    earlier: index,
    later: since,
    gap: -clock.high,
  });
  for (const [index, { fired, isWait }] of moments.entries()) {
    const { low = 0, isPastLow, queue } = fired?.clock ?? {};
    if (fired) constraints.push({ earlier: fired.since, later: index, gap: low, isStrict: isPastLow });
    let isAhead = queue !== undefined;
    for (const pending of moments[index - 1]?.pending ?? []) {
      isAhead &&= pending !== fired;
      if (!Number.isFinite(pending.clock.high)) continue;
      // A wait fires all that is due at its end, and a queue fires first what was started first.
      if (isWait || (isAhead && pending.clock.queue === queue))
        constraints.push({ ...deadlineOf(pending, index), isStrict: true });
      lastSeen.set(pending, index);
    }
  }
  return [...constraints, ...Array.from(lastSeen, ([pending, index]) => deadlineOf(pending, index))];
}

/**
 * The time of each move, by the first list of wishes that can be met. Windows fire at their ends if all can, since a wait
 * then says it all, and everything else comes as early as it can. A run that only might happen need not keep its deadlines.
 */
export function timesOf(moments: readonly Moment[], wishes: readonly Constraint[][] = []): number[] {
  const needed = constraintsOn(moments);
  const delays = needed.filter(({ earlier, later }) => later > earlier);
  const closed = [...delays, ...needed.map((each) => ({ ...each, isStrict: false }))];
  const ends = moments.flatMap(({ fired }, later): Constraint | [] => {
    const { low = 0, high = low } = fired?.clock ?? {};
    return fired && low < high && Number.isFinite(high) ? { earlier: fired.since, later, gap: high } : [];
  });
  for (const wished of [...wishes, []]) {
    const times =
      (ends.length > 0 ? schedule(moments.length, [...needed, ...wished, ...ends], false) : undefined) ??
      schedule(moments.length, [...needed, ...wished], wished.length === 0) ??
      schedule(moments.length, [...closed, ...wished], false);
    if (times) return times;
  }
  return schedule(moments.length, delays) as number[];
}

/**
 * The steps of the moves from `first` up to `end`, with their waits. A timer needs no step of its own where a wait fires
 * it just as the search did.
 */
export function stepsOf(
  moments: readonly Moment[],
  times: readonly number[],
  first = 0,
  end = moments.length,
): RunStep[] {
  let steps: RunStep[] = [];
  let now = times[first - 1] ?? 0;
  let hasTimersToFire = false;
  const dueAfter = (index: number, time: number): Pending | undefined =>
    moments[index]?.pending.find(({ clock, since }) => (times[since] as number) + clock.high <= time);
  function waitUntil(time: number, offered?: RunStep): void {
    if (time > now || hasTimersToFire) steps.push({ wait: showTime(time - now), ...offered });
    else if (offered) steps.push(offered);
    now = time;
    hasTimersToFire = false;
  }

  for (let index = first; index < end; ) {
    const time = times[index] as number;
    let next = index;
    while (next < end && times[next] === time && firesByItself(moments[next] as Moment, dueAfter(next - 1, time)))
      next++;
    // If something is to come ahead of a timer that is due, the step that waits must name it.
    const isTied = dueAfter(next - 1, time) !== undefined;
    if (!isTied) {
      hasTimersToFire ||= next > index;
      index = next;
    }
    for (; index < end && times[index] === time; index++) {
      const { step, set } = moments[index] as Moment;
      if (set || (step && !isTied)) waitUntil(time);
      if (step) waitUntil(time, step);
      else if (set) steps = endingWith(steps, set);
    }
  }
  waitUntil(times[end - 1] ?? now);
  return steps;
}

function firesByItself({ fired, step }: Moment, firstDue: Pending | undefined): boolean {
  return fired !== undefined && fired === firstDue && !step?.guards && !step?.set && step?.data === undefined;
}

/** Equal for two moves after which the same clocks run, and have as long to go. */
export function phaseAfter(
  moments: readonly Moment[],
  times: readonly number[],
  index: number,
  clocks: readonly Clock[],
): string {
  const ages = moments[index]?.pending.map(({ clock, since }) => {
    const age = (times[index] as number) - (times[since] as number);
    return `${clocks.indexOf(clock)} ${Number.isFinite(clock.high) ? age : Math.min(age, clock.low)}`;
  });
  return ages?.sort().join() ?? "";
}
