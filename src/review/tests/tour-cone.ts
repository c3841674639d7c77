import type { Expression } from "../../model/code/tree.ts";
import { required } from "../../model/collections.ts";
import type { InfluencedCone } from "../../system/cones/influence.ts";
import type { Happening } from "../../system/running/happening.ts";
import type { Played } from "../../system/running/played.ts";
import type { RunStep } from "../../system/running/run.ts";
import type { Offer } from "../../system/running/runner.ts";
import { Budget } from "../../system/search/budget.ts";
import type { Explorer } from "../../system/search/explorer.ts";
import { DEFAULT_EXPLORE_LIMITS } from "../../system/search/limits.ts";
import { Search } from "../../system/search/search.ts";
import type { Space } from "../../system/search/space.ts";
import { picksOf, Stepper, type Way } from "../../system/search/stepper.ts";
import { tellRun } from "../../system/search/tell-run.ts";
import { isSameKey, type Move, type Sink, type TransitionSystem } from "../../system/search/transition-system.ts";
import { TimedSystem } from "../../system/time/timed-system.ts";
import { canBeTested, GoalSteps, NEW_DEAD_END, SOMETHING_NEW } from "./goal-steps.ts";
import {
  type Goal,
  type GoalTally,
  type PartTransition,
  sidesIn,
  sidesOf,
  type TestSide,
  takenIn,
  testsIn,
  transitionsIn,
} from "./goal-tally.ts";

/** One run of a cone. */
export interface Tour {
  steps: RunStep[];
  covers: Goal[];
}

/** How many steps are tried in search of the next goal, before a run ends instead. */
const MOST_TRIES = 20_000;
/** Where more steps than this are new at once, trying them all again for each would take most of the time. */
const MANY_STEPS = 100;
/** How many steps are then first tried with one input alone. */
const TRIES_OF_ONE_INPUT = 20;

/**
 * Runs that fire each transition of the cone that can fire and that `fired` lacks, and that try its tests on each side
 * that they come near. Each run goes on to the nearest goal that is left. Only transitions that no run comes near need a
 * whole search, whose space is then returned too. `sought` has the tests that earlier cones have gone out for.
 */
export function tourCone(
  explorer: Explorer,
  cone: InfluencedCone,
  fired: GoalTally,
  sought: Set<Expression>,
): { tours: Tour[]; space?: Space } {
  const tests = cone.machines.flatMap((part) => testsIn(part, cone)).filter((test) => !sought.has(test));
  for (const test of tests) sought.add(test);
  if (tests.length === 0 && cone.machines.flatMap(transitionsIn).every((each) => fired.has(each))) return { tours: [] };
  const guide = new Guide(explorer, cone, fired, tests.flatMap(sidesOf));
  const tours: Tour[] = [];
  function tryFrom(opening: readonly Move[]): boolean {
    const tour = guide.tour(opening);
    if (tour) tours.push(tour);
    return tour !== undefined;
  }

  for (const start of guide.starts()) while (!guide.isDone() && tryFrom([start]));
  let unseen = cone.machines.flatMap(transitionsIn).filter((each) => !fired.has(each));
  if (unseen.length === 0) return { tours };

  const space = explorer.spaceOf(cone);
  const { search, observations } = space;
  // A run goes to each configuration from which the search has just seen a new transition, and looks for that from there.
  for (let from = 0; unseen.length > 0; from = search.expanded) {
    const isSeen = ([part, transition]: PartTransition): boolean => observations.seenIn(part).has(transition);
    search.finish(() => search.expanded > from);
    const found = unseen.filter(isSeen);
    if (found.length > 0) unseen = unseen.filter((each) => !isSeen(each));
    for (let index = from; index < search.expanded && found.some((each) => !fired.has(each)); index++)
      if (firesAny(space, index, found)) while (tryFrom(search.movesTo(index)));
    if (search.expanded <= from) break;
  }
  return { tours, space };
}

function firesAny(space: Space, index: number, wanted: readonly PartTransition[]): boolean {
  const happened = space.happeningsFrom(space.search.select(index));
  return takenIn(happened).some(([part, transition]) =>
    wanted.some((each) => each[0] === part && each[1] === transition),
  );
}

/** Leads runs through a cone. As a transition system, it starts where the present run is, and ends at each new goal. */
class Guide implements TransitionSystem {
  readonly words: number;
  readonly inputs: number;
  lotsAt: TransitionSystem["lotsAt"];
  readonly #stepper: Stepper;
  readonly #steps: GoalSteps;
  /** The steps, and where the cone has timers, only in an order that time allows. */
  readonly #system: TransitionSystem;
  readonly #fired: GoalTally;
  /** What is still to cover, and some that has been covered since. */
  readonly #left: Goal[];
  readonly #lots: Map<Offer, number>;
  /** By configuration, the steps from it that were new when a search last began there. The next one is last. */
  readonly #spare = new Map<string, { move: Move; goals: Goal[] }[]>();
  /** Where many inputs have led to something new, those that are likely to do so again. The next one is last. */
  #promising: Offer[] = [];
  #here: Int32Array = new Int32Array();

  constructor(explorer: Explorer, cone: InfluencedCone, fired: GoalTally, sides: readonly TestSide[]) {
    const { system } = explorer;
    const budget = explorer.newBudget();
    this.#fired = fired;
    this.#left = [...cone.machines.flatMap(transitionsIn), ...sides];
    this.#stepper = new Stepper(system, cone, budget, { keepsAll: true });
    this.#steps = new GoalSteps(system, cone, this.#stepper, fired);
    // Each search starts afresh, so no zone of an earlier one may stand for another.
    this.#system = cone.timers.length > 0 ? new TimedSystem(this.#steps, this.#stepper, budget, "loops") : this.#steps;
    this.words = this.#system.words;
    this.inputs = this.#system.inputs;
    this.#lots = new Map(this.#steps.offers.map((offer, lot) => [offer, lot]));
  }

  isDone(): boolean {
    const left = this.#left;
    for (let last = left.at(-1); last && this.#fired.has(last); last = left.at(-1)) left.pop();
    return left.length === 0;
  }

  /** The usual way to start, and then those that guards bring about. */
  starts(): Move[] {
    return this.#stepper
      .ways()
      .slice(0, MOST_TRIES)
      .map(({ choices }) => ({ picks: picksOf(choices) }));
  }

  /** The run that opens with these moves, or nothing if it covers nothing new or one of its steps is taken back. */
  tour(opening: readonly Move[]): Tour | undefined {
    const stepper = this.#stepper;
    const moves: Move[] = [];
    const covers: Goal[] = [];
    const own = ({ happened }: Played): Happening[] =>
      happened.filter(({ part }) => part && stepper.runner.slots.memberOf(part));
    let isNew = false;
    const take = ({ offer, picks }: Move): boolean => {
      const move = { offer: offer?.input && stepper.offerOf(offer.input), picks };
      const way = stepper.take(offer && this.#here, move);
      if (!canBeTested(way) || !this.#goAlong(way, move.offer)) return false;
      const taken = [
        ...takenIn([...(offer ? [] : stepper.runner.frame.starts), ...own(way)]),
        ...sidesIn(way.happened),
      ];
      isNew ||= taken.some((each) => !this.#fired.has(each));
      this.#fired.add(taken);
      for (const each of taken) covers.push(each);
      moves.push(move);
      return true;
    };

    let isGoing = opening.every(take);
    while (isGoing && !this.isDone()) isGoing = this.#nearestNew(!isNew)?.every(take) ?? false;
    if (!isNew) {
      this.#fired.add(covers, -1);
      return undefined;
    }
    return { steps: tellRun(stepper, moves).steps, covers };
  }

  initial(sink: Sink): void {
    sink.add(this.#here, true);
  }

  successors(here: Int32Array, input: number, sink: Sink): void {
    this.#system.successors(here, input, sink);
  }

  moveTo(here: Int32Array | undefined, input: number, there: Int32Array): Move {
    return here ? this.#system.moveTo(here, input, there) : { picks: [] };
  }

  /** Moves the run on, unless time does not allow the step. */
  #goAlong(way: Way, offer: Offer | undefined): boolean {
    const before = this.#here;
    const sink: Sink = {
      add: (there) => {
        this.#here = there.slice();
      },
    };
    this.#steps.only = way;
    if (offer) this.#system.successors(before, required(this.#lots, offer), sink);
    else this.#system.initial(sink);
    this.#steps.only = undefined;
    return this.#here !== before;
  }

  /**
   * The fewest moves from here that end in a goal that is not covered. One into a dead end is put off while there
   * are others, since its machine can do nothing after it.
   */
  #nearestNew(isFirst: boolean): Move[] | undefined {
    const steps = this.#steps;
    // A state with very many transitions would else have them all tried again for each.
    const spare = this.#spare.get(this.#here.join()) ?? [];
    for (let next = spare.pop(); next; next = spare.pop())
      if (next.goals.some((goal) => !this.#fired.has(goal))) return [next.move];
    for (let offer = this.#promising.at(-1); offer; offer = this.#promising.at(-1)) {
      const lots = [required(this.#lots, offer)];
      const { moves, isDeadEnd } = this.#search(() => lots, TRIES_OF_ONE_INPUT);
      if (moves && !isDeadEnd) return moves;
      this.#promising.pop();
    }

    steps.onNew = (from, move, goals) => isSameKey(from, this.#here) && spare.push({ move, goals });
    const { moves, isDeadEnd } = this.#search(this.#system.lotsAt, MOST_TRIES + this.inputs);
    steps.onNew = () => {};
    if (spare.length > 1) this.#spare.set(this.#here.join(), spare.reverse());
    if (spare.length > MANY_STEPS) this.#promising = [...new Set(spare.flatMap(({ move }) => move.offer ?? []))];
    // A new run has found nothing else, so later ones need not look for it.
    if (isFirst && (!moves || isDeadEnd)) steps.marksDeadEnds = false;
    return moves;
  }

  /** The fewest moves of these lots that end in a new goal, and if there are none, in a new dead end. */
  #search(lotsAt: TransitionSystem["lotsAt"], mostTries: number): { moves?: Move[]; isDeadEnd: boolean } {
    const steps = this.#steps;
    this.lotsAt = lotsAt;
    const search = new Search(this, new Budget(DEFAULT_EXPLORE_LIMITS));
    const marks = new Map<number | undefined, number>();
    steps.tries = 0;
    search.find((here, index) => {
      if (!marks.has(steps.markOf(here))) marks.set(steps.markOf(here), index);
      return marks.has(SOMETHING_NEW) || (steps.tries > mostTries && index === search.count - 1);
    });
    const found = marks.get(SOMETHING_NEW) ?? marks.get(NEW_DEAD_END);
    return {
      moves: found === undefined ? undefined : search.movesTo(found).slice(1),
      isDeadEnd: found !== marks.get(SOMETHING_NEW),
    };
  }
}
