import { SECOND } from "../../model/time.ts";

/** Of two moves of a run, `later` comes at least `gap` microseconds after `earlier`. The gap may be negative. */
export interface Constraint {
  earlier: number;
  later: number;
  gap: number;
  /** It comes more than that after. */
  isStrict?: boolean;
}

/** What "a little later" may be, the roundest first. */
const MARGINS = [SECOND, 100_000, 10_000, 1000, 100, 10, 1];
/** A schedule that is only wished for is given up after this many rounds. */
const ROUNDS_A_TRY = 200;

/** The earliest times at which `count` moves can come in their order, the first at 0. Nothing if there are none. */
export function schedule(count: number, constraints: readonly Constraint[], isNeeded = true): number[] | undefined {
  const ahead = constraints.filter(({ earlier, later }) => later >= earlier).sort((a, b) => a.later - b.later);
  const back = constraints.filter(({ earlier, later }) => later < earlier).sort((a, b) => b.earlier - a.earlier);
  const shortest = constraints.reduce((least, { gap }) => Math.min(least, Math.abs(gap) || least), Infinity);
  const hasStrict = constraints.some(({ isStrict }) => isStrict);

  // Bellman and Ford's longest paths. Each round goes through the run forwards, and then backwards.
  function withMargin(margin: number, rounds: number): number[] | undefined {
    const times = Array<number>(count).fill(0);
    let hasMoved = false;
    function meet({ earlier, later, gap, isStrict }: Constraint): void {
      const time = (times[earlier] as number) + gap + (isStrict ? margin : 0);
      hasMoved ||= time > (times[later] as number);
      times[later] = Math.max(times[later] as number, time);
    }
    for (let round = 0; round < rounds && times[0] === 0; round++) {
      hasMoved = false;
      let next = 0;
      for (let later = 0; later < count; later++) {
        if (later > 0) meet({ earlier: later - 1, later, gap: 0 });
        while (ahead[next]?.later === later) meet(ahead[next++] as Constraint);
      }
      for (const constraint of back) meet(constraint);
      if (!hasMoved) return times;
    }
    return undefined;
  }

  for (const margin of hasStrict ? MARGINS.filter((each) => each > 1 && each <= shortest) : []) {
    const times = withMargin(margin, Math.min(count + 2, ROUNDS_A_TRY));
    if (times) return times;
  }
  return withMargin(1, isNeeded ? count + 2 : ROUNDS_A_TRY);
}
