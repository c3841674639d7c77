import { SECOND, showTime } from "../../model/time.ts";
import type { Cause } from "../causes.ts";
import { Agenda } from "../running/agenda.ts";
import type { Played } from "../running/played.ts";
import { choicesOf, type RunStep, startOf, stepOf } from "../running/run.ts";
import type { Constraint } from "../time/schedule.ts";
import { type Moment, phaseAfter, stepsOf, timesOf } from "../time/timed-run.ts";
import type { Timing } from "../time/timings.ts";
import { constantOf, isStrict, NO_BOUND } from "../time/zone.ts";
import type { Stepper } from "./stepper.ts";
import type { Move } from "./transition-system.ts";

// Each of these takes a search's moves from the start on, and leaves the slots where they end. No stored number is moved
// as a search moves it, so the steps have values that a simulation follows to the same end.

/** A run of moves, as users get it. */
export interface ToldRun {
  steps: RunStep[];
  /** The start, and then each move that offers something. */
  played: Played[];
  /** What is opaque in it. */
  causes: Cause[];
  /** The index of the step from which it repeats for ever. */
  loopFrom?: number;
  /** When the monitor last began to watch for something, in microseconds. */
  openedAt?: number;
  /** It was found among sets, in a way that need not give a shortest run. */
  mayBeLonger?: boolean;
}

/** What a message must add about a run's length. */
export function noteOnLength({ mayBeLonger }: ToldRun): string[] {
  return mayBeLonger ? ["There may be a shorter run."] : [];
}

interface Retaken extends Pick<ToldRun, "played" | "causes"> {
  moments: Moment[];
  opening?: number;
}

function retake(stepper: Stepper, moves: readonly Move[], start: RunStep["start"] = {}): Retaken {
  const { runner } = stepper;
  const agenda = new Agenda(runner.frame);
  const retaken: Retaken = { moments: [], played: [], causes: [] };
  for (const [index, move] of moves.entries()) {
    const { input, clock } = move.offer ?? {};
    const fired = clock && agenda.oldest(clock);
    const openings = runner.watch?.openings?.();
    const { played, choices } = agenda.follow(index, clock, () => stepper.retake(move));
    const answers = choices.map(({ answer }) => answer);
    const isSilent = move.offer && !input;
    retaken.moments.push({
      step: input ? stepOf(input, answers) : isSilent ? undefined : startOf(answers, start ?? {})[0],
      set: isSilent ? choicesOf(answers).set : undefined,
      fired,
      isWait: isSilent && clock !== undefined,
      pending: [...agenda.pending],
    });
    if (!isSilent) retaken.played.push(played);
    if (runner.watch?.openings?.() !== openings) retaken.opening = index;
    for (const { cause } of choices) if (cause) retaken.causes.push(cause);
    for (const incident of played.incidents) if (incident.kind === "doubt") retaken.causes.push(incident.cause);
  }
  return retaken;
}

function told({ moments, played, causes, opening }: Retaken, times: readonly number[], end?: number): ToldRun {
  return { steps: stepsOf(moments, times, 0, end), played, causes, openedAt: times[opening ?? -1] };
}

export function tellRun(stepper: Stepper, moves: readonly Move[], start?: RunStep["start"]): ToldRun {
  const retaken = retake(stepper, moves, start);
  return told(retaken, timesOf(retaken.moments));
}

/** The run goes on with a wait, until its clocks have values within one of these timings. */
export function tellRunInto(stepper: Stepper, moves: readonly Move[], timings: readonly Timing[]): ToldRun {
  const retaken = retake(stepper, moves);
  const { moments } = retaken;
  const { pending } = moments.at(-1) as Moment;
  const end = moments.push({ isWait: true, pending }) - 1;
  const wishes = timings.map(({ clocks, zone }) => {
    const starts = clocks.map(
      (index) => pending.find(({ clock }) => clock === stepper.runner.slots.clocks[index])?.since ?? end,
    );
    return starts.flatMap((later, i) =>
      starts.flatMap((earlier, j): Constraint | [] => {
        const bound = zone.at(i, j);
        return bound === NO_BOUND ? [] : { earlier, later, gap: -constantOf(bound), isStrict: isStrict(bound) };
      }),
    );
  });
  return told(retaken, timesOf(moments, wishes));
}

/** A loop is gone round this often at most, to find where its times repeat too. */
const MOST_ROUNDS = 32;
const SPANS = [SECOND, SECOND / 10, SECOND / 1000, 1];

/** A run that goes round a loop for ever, and takes time to do so. Without moves in its loop, it only waits. */
export function tellLoop(stepper: Stepper, lead: readonly Move[], loop: readonly Move[], rounds = 2): ToldRun {
  if (loop.length === 0) return endingInWait(tellRun(stepper, lead), SECOND);
  const retaken = retake(stepper, [lead, ...Array<readonly Move[]>(rounds).fill(loop)].flat());
  const { moments } = retaken;
  const ends = Array.from({ length: rounds + 1 }, (_, round) => lead.length - 1 + round * loop.length);
  const hasDeadline = ({ pending }: Moment): boolean => pending.some(({ clock }) => Number.isFinite(clock.high));
  const wishes = SPANS.map((gap) => ends.slice(1).map((later) => ({ earlier: later - loop.length, later, gap })));
  const times = timesOf(moments, moments.slice(lead.length).some(hasDeadline) ? wishes : []);
  const phases = ends.map((end) => phaseAfter(moments, times, end, stepper.runner.slots.clocks));
  const repeat = phases.findIndex((phase, round) => phases.indexOf(phase) < round);
  if (repeat < 0 && rounds < MOST_ROUNDS) return tellLoop(stepper, lead, loop, 4 * rounds);
  const from = 1 + (ends[repeat < 0 ? 0 : phases.indexOf(phases[repeat] as string)] as number);
  const run = told(retaken, times, from);
  const round = stepsOf(moments, times, from, 1 + (ends[Math.max(1, repeat)] as number));
  return { ...run, steps: [...run.steps, ...round], loopFrom: run.steps.length };
}

/** The run, and then this wait again and again. */
export function endingInWait(run: ToldRun, time: number): ToldRun {
  return { ...run, steps: [...run.steps, { wait: showTime(time) }], loopFrom: run.steps.length };
}
