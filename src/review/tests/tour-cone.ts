import type { Played } from "../../system/running/play.ts";
import type { RunStep } from "../../system/running/run.ts";
import type { Happening } from "../../system/running/runner.ts";
import type { Explorer } from "../../system/search/explorer.ts";
import type { Witness } from "../../system/search/observations.ts";
import type { Space } from "../../system/search/space.ts";
import { Stepper } from "../../system/search/stepper.ts";
import type { SystemPart } from "../../system/system-part.ts";
import { type PartTransition, type TransitionTally, takenIn, transitionsIn } from "./transition-tally.ts";

/** One run of a cone. */
export interface Tour {
  steps: RunStep[];
  /** The start, and then each step that offers something. Only what happens to the cone's parts is kept. */
  played: Played[];
  fires: PartTransition[];
}

/** How many steps are tried in search of the next transition, before a run ends instead. */
const MOST_TRIES = 20_000;

/**
 * Runs that fire each transition of the cone that can fire and that `fired` lacks. Each run goes on to the nearest one
 * that is left. Only those that no run comes near need a whole search, whose space is then returned too.
 */
export function tourCone(
  explorer: Explorer,
  cone: readonly SystemPart[],
  fired: TransitionTally,
): { tours: Tour[]; space?: Space } {
  const guide = new Guide(explorer, cone, fired);
  const tours: Tour[] = [];
  function tryFrom(opening: readonly RunStep[]): boolean {
    const tour = guide.tour(opening);
    if (tour) tours.push(tour);
    return tour !== undefined;
  }
  while (!guide.isDone() && tryFrom([]));
  if (guide.isDone()) return { tours };

  const space = explorer.spaceOf(cone);
  const { observations } = space;
  const witnesses: Witness[] = [];
  const wanted: PartTransition[] = [];
  observations.onFirstTaken = (part, transition, witness) => {
    witnesses.push(witness);
    wanted.push([part, transition]);
  };
  // A space starts its parts as it is made, so the ways to start are gone through here.
  for (const opening of guide.otherStarts()) while (!guide.isDone() && tryFrom(opening));
  const unseen = cone.flatMap(transitionsIn).filter((each) => !fired.has(each));
  space.find(() => {
    for (let last = unseen.at(-1); last && observations.seenIn(last[0]).has(last[1]); last = unseen.at(-1))
      unseen.pop();
    return unseen.length === 0;
  });
  for (const [index, witness] of witnesses.entries())
    if (!fired.has(wanted[index] as PartTransition)) tryFrom(space.runOf(witness));
  return { tours, space };
}

/** A configuration, and the step that has led to it. */
interface Stop {
  key: Int32Array;
  previous?: Stop;
  steps: RunStep[];
}

class Guide {
  readonly #stepper: Stepper;
  readonly #fired: TransitionTally;
  /** What is still to fire, and some that has fired since. */
  readonly #left: PartTransition[];
  /** What the parts have done as they started, of which a step's trace has nothing. */
  #atStart: Pick<Happening, "part" | "transitions">[] = [];
  /** A new run has found nothing else, so later ones need not look for it. */
  #hasOnlyDeadEnds = false;

  constructor({ system }: Explorer, cone: readonly SystemPart[], fired: TransitionTally) {
    this.#fired = fired;
    this.#left = cone.flatMap(transitionsIn);
    this.#stepper = new Stepper(system, cone, {
      keepsAll: true,
      observe: ({ part }, { transitions }, offered) => {
        if (!offered) this.#atStart.push({ part, transitions });
      },
    });
  }

  isDone(): boolean {
    const left = this.#left;
    for (let last = left.at(-1); last && this.#fired.has(last); last = left.at(-1)) left.pop();
    return left.length === 0;
  }

  /** The first steps by which guards make the parts start in another way than usual. */
  otherStarts(): RunStep[][] {
    const starts: RunStep[][] = [];
    this.#stepper.eachStart(({ steps }) => starts.push(steps()) < MOST_TRIES);
    return starts.filter((steps) => steps.length > 0);
  }

  /** The run that opens with these steps, or nothing if it fires nothing new or one of its steps never ends. */
  tour(opening: readonly RunStep[]): Tour | undefined {
    const { members } = this.#stepper.runner;
    const tour: Tour = { steps: [], played: [], fires: [] };
    let isNew = false;
    const take = (steps: readonly RunStep[]): boolean => {
      this.#atStart = [];
      const played = this.#stepper.take(steps);
      if (played.ending !== "done") return false;
      const happened = played.happened.filter(({ part }) => part && members.get(part));
      const fires = takenIn([...this.#atStart, ...happened]);
      isNew ||= fires.some((each) => !this.#fired.has(each));
      this.#fired.add(fires);
      for (const each of fires) tour.fires.push(each);
      tour.steps.push(...steps);
      tour.played.push({ ...played, happened });
      return true;
    };

    const start = opening[0]?.start ? opening.slice(0, 1) : [];
    let isGoing = take(start) && opening.slice(start.length).every((step) => take([step]));
    while (isGoing && !this.isDone()) isGoing = this.#nearestNew(!isNew)?.every((step) => take([step])) ?? false;
    if (isNew) return tour;
    this.#fired.add(tour.fires, -1);
    return undefined;
  }

  /**
   * The fewest steps from here that end in a transition that has not fired. One into a dead end is put off while there
   * are others, since its machine can do nothing after it. The parts stay where they are.
   */
  #nearestNew(isFirst: boolean): RunStep[] | undefined {
    const stepper = this.#stepper;
    const { runner, packing, inputs } = stepper;
    const here = new Int32Array(packing.words);
    for (const field of runner.members.values.keys()) packing.pack(field, here);
    const stops = new Map<string, Stop>([[here.join(), { key: here, steps: [] }]]);
    let found: Stop | undefined;
    let putOff: Stop | undefined;
    let triesLeft = MOST_TRIES + inputs.length;

    for (const previous of stops.values()) {
      packing.unpack(previous.key);
      for (let input = 0; input < inputs.length && !found && triesLeft > 0; input++) {
        runner.trace = [];
        stepper.eachWay(previous.key, input, ({ ending, key, steps }) => {
          const happened = runner.trace?.splice(0) ?? [];
          const stop = (): Stop => ({ key: key.slice(), previous, steps: steps() });
          if (ending !== "done") return --triesLeft > 0;
          if (takenIn(happened).every((each) => this.#fired.has(each))) {
            if (!stops.has(key.join())) stops.set(key.join(), stop());
          } else if (!this.#hasOnlyDeadEnds && happened.some(leadsToDeadEnd)) putOff ??= stop();
          else found = stop();
          return --triesLeft > 0 && !found;
        });
      }
      if (found || triesLeft <= 0) break;
    }
    runner.trace = undefined;
    packing.unpack(here);
    this.#hasOnlyDeadEnds ||= isFirst && !found;

    const steps: RunStep[] = [];
    for (let stop = found ?? putOff; stop; stop = stop.previous) steps.push(...stop.steps);
    return steps.length > 0 ? steps.reverse() : undefined;
  }
}

function leadsToDeadEnd({ outcome, to }: Happening): boolean {
  return (
    outcome === "fired" && to.every(({ on, beforeAny, afterAny }) => on.size + beforeAny.length + afterAny.length === 0)
  );
}
