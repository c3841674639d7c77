import type { Frame } from "./frame.ts";
import { type Ending, keyOfData } from "./happening.ts";

/** A step is watched for going round in a circle after this many tasks, or microsteps of one machine. */
export const USUAL_ROUNDS = 12;
/** A loop that comes back this often with nothing changed, but with more left to do each time, has no last round. */
const MOST_GROWING_ROUNDS = 4;
/** A search follows a step through this many askings of guards. Its ways cost the square of that. */
export const MOST_ASKINGS = 500;

/**
 * Tells an endless loop from a long one. If a loop has come back to one place with the same values, and no guard is
 * going to change its answer, it will for ever. As in Brent's way to find a cycle, each place is compared with one
 * earlier place, which is replaced at ever longer intervals.
 */
export class LoopWatch {
  readonly #frame: Frame;
  readonly #ending: Ending;
  #rounds = 0;
  #replaceAt = USUAL_ROUNDS;
  #place: string | undefined = undefined;
  #waiting = 0;
  #consulted = 0;
  /** The slots that have been written since that place, with the codes that they had there. */
  readonly #codesThen = new Map<number, number>();
  #read = 0;
  /** By point, how much was left to do when a search last came there, and how often that has grown. */
  readonly #growth = new Map<string, { left: number; rounds: number }>();

  constructor(frame: Frame, ending: "endless" | "restless") {
    this.#frame = frame;
    this.#ending = ending;
  }

  /** Says why the step must end here, if it must. `place` tells where the loop is, apart from slots and waiting tasks. */
  check(place: () => string): Ending | undefined {
    const frame = this.#frame;
    const explored = frame.hasRepeated ? this.#checkExplored(place) : undefined;
    if (explored || ++this.#rounds < USUAL_ROUNDS) return explored;
    // A delivery that the earlier one did not cause is no part of its loop.
    const isCausedByIt = this.#place !== undefined && frame.waiting >= this.#waiting;
    const here = place();
    if (isCausedByIt && here === this.#place && this.#isUnchanged()) {
      if (frame.consulted === this.#consulted || !frame.world.mayRelent()) return this.#ending;
    }
    if (isCausedByIt && this.#rounds < this.#replaceAt) return undefined;
    if (this.#rounds >= this.#replaceAt) this.#replaceAt = 2 * this.#rounds;
    this.#place = frame.world.mayRelent() && !frame.world.hasBeenAt ? undefined : here;
    this.#waiting = frame.waiting;
    this.#consulted = frame.consulted;
    this.#read = frame.slots.logged;
    this.#codesThen.clear();
    return undefined;
  }

  #isUnchanged(): boolean {
    const { log, logged, codes } = this.#frame.slots;
    for (; this.#read < logged; this.#read += 2) {
      const slot = log[this.#read] as number;
      if (!this.#codesThen.has(slot)) this.#codesThen.set(slot, log[this.#read + 1] as number);
    }
    for (const [slot, code] of this.#codesThen) if (codes[slot] !== code) return false;
    return true;
  }

  /** A search tries both answers at each round of a loop, so it must end the ways that come to nothing new. */
  #checkExplored(place: () => string): Ending | undefined {
    const frame = this.#frame;
    if (!frame.world.hasBeenAt) return undefined;
    if (frame.consulted > MOST_ASKINGS) return "too-long";
    let point: string | undefined;
    const whole = (): string => {
      point = `${place()} ${changesIn(frame)}`;
      const tasks = frame.tasks
        .slice(0, frame.posted)
        .map(({ id }, index) => id + keyOfData(frame.dataOfTasks[index] ?? frame.data));
      const guards = frame.asked
        .filter((asker) => frame.isStillAnswered(asker))
        .map(({ fullName, value }) => [fullName, value]);
      const values = frame.keyOfAnswers();
      const text = JSON.stringify([point, frame.waiting, tasks, guards, values, frame.openEvents.keyOfStates()]);
      frame.work += text.length;
      return text;
    };
    if (frame.world.hasBeenAt(whole)) return "tried";
    if (point === undefined) return undefined;
    const last = this.#growth.get(point);
    const rounds = last && frame.posted > last.left ? last.rounds + 1 : 0;
    this.#growth.set(point, { left: frame.posted, rounds });
    return rounds > MOST_GROWING_ROUNDS ? "too-long" : undefined;
  }
}

/** The slots that differ from when the step began, with their codes. */
function changesIn({ slots: { log, logged, codes } }: Frame): string {
  const atFirst = new Map<number, number>();
  for (let index = logged - 2; index >= 0; index -= 2) atFirst.set(log[index] as number, log[index + 1] as number);
  const changed = [...atFirst].flatMap(([slot, code]) => (codes[slot] === code ? [] : slot));
  return changed
    .sort((a, b) => a - b)
    .map((slot) => `${slot}=${codes[slot]}`)
    .join();
}
