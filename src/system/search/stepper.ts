import { quote } from "../../model/diagnostic.ts";
import type { ChartState } from "../../statechart/chart.ts";
import { notKnown } from "../causes.ts";
import type { Cone } from "../cones/cone.ts";
import { Pools } from "../cones/pools.ts";
import { Samples } from "../cones/samples.ts";
import { type Input, whyItMayNotCome } from "../inputs.ts";
import { failureIn, type Happening } from "../running/happening.ts";
import { MOST_ASKINGS } from "../running/loop-watch.ts";
import { type Played, record, whyEnded } from "../running/played.ts";
import type { ReactionOptions } from "../running/reactions.ts";
import { type Offer, Runner } from "../running/runner.ts";
import type { World } from "../running/world.ts";
import type { System } from "../system.ts";
import { keyOf, type SystemPart } from "../system-part.ts";
import type { Clock, Timer } from "../timers.ts";
import {
  type Budget,
  WORK_OF_A_QUESTION,
  WORK_OF_A_WAY,
  WORK_OF_AN_OPAQUE_CHOICE,
  WORK_OF_THE_ENGINE,
} from "./budget.ts";
import type { Branching } from "./certainty.ts";
import { Choices } from "./choices.ts";
import { MOST_CHOICES } from "./limits.ts";
import { Packing } from "./packing.ts";
import type { Move } from "./transition-system.ts";

/** One way in which a step can go. */
export interface Way extends Branching, Played {
  /** Where it leads, if its ending is `done`. */
  key: Int32Array;
  /** The last point in the middle of the step that it has come to. */
  point: number;
}

export interface StepperOptions extends ReactionOptions {
  pools?: Pools;
  /** The states in which parts start, in place of their initial ones. */
  from?: ReadonlyMap<SystemPart, ChartState[]>;
  /** The search goes on from where this runner of the whole system stands, and has no start. */
  resumes?: Runner;
  /** Each event that is offered does come, even one of which that cannot be told. */
  takesEventsAsGiven?: boolean;
  /** Equal for two beginnings of a step that whoever watches them cannot tell apart. Nothing if it is of no use to them. */
  historyOf?(happened: readonly Happening[]): string | undefined;
}

/** What is done before a way is taken, and after it while the slots still hold where it has led. */
export interface Around {
  begin(): void;
  end(way: Way): void;
}

/** Once a search lacks some steps, it can prove nothing, and looks for real runs only this much longer. */
const WORK_AFTER_A_GAP = 20_000_000;
const NONE: readonly never[] = [];
const NO_HAPPENINGS: Happening[] = [];

/** Takes steps from packed configurations, in every way that the world and the opaque code allow. */
export class Stepper {
  readonly runner: Runner;
  readonly packing: Packing;
  readonly samples: Samples;
  /** Why some ways were not followed to their end, in words that complete "The search stopped …". */
  gap: string | undefined = undefined;
  /** No way departs from the first answer at more questions than this. `isLimited` says that one could have. */
  mostDepartures = Number.POSITIVE_INFINITY;
  isLimited = false;
  /** Each way tells what has happened in it. */
  isTracing: boolean;
  readonly #budget: Budget;
  readonly #options: StepperOptions;
  readonly #choices: Choices;
  readonly #offers = new Map<string | Timer, Offer>();
  /** The timers of opaque events. One that falls due does fire, but it is not known whether a real run lasts that long. */
  readonly #mayBeTooLate = new Set<Clock>();
  /** Most steps have one way, and are too many to allocate anything for. */
  readonly #only: [Way];

  constructor(system: System, cone: Cone, budget: Budget, options: StepperOptions = {}) {
    const { pools = new Pools(system, cone), keepsAll, monitor, observe } = options;
    this.#budget = budget;
    this.#options = options;
    this.isTracing = keepsAll ?? false;
    this.runner = new Runner(system, cone, {
      keepsAll,
      monitor,
      observe(code, taken) {
        budget.spend(WORK_OF_THE_ENGINE * (10 + taken.configuration.active.length + taken.transitions.length));
        observe?.(code, taken);
      },
    });
    const { slots, frame } = this.runner;
    this.packing = new Packing(slots, pools.numbersSeen);
    this.samples = new Samples(pools, frame);
    this.#choices = new Choices(this.samples);
    if (options.historyOf) this.#choices.history = () => options.historyOf?.(frame.trace ?? []);
    this.#only = [this.#newWay()];
    budget.heapBytes = () => slots.heapBytes();
  }

  offerOf(input: Input): Offer {
    const { part, event, port, arrivals, timer } = input;
    const key = timer ?? JSON.stringify([part.order, event, port, Boolean(arrivals)]);
    const offer = this.#offers.get(key) ?? this.#withItsComing(this.runner.offerOf(input), input);
    this.#offers.set(key, offer);
    return offer;
  }

  /**
   * Without `here` and `offer`, the ways to start. Those with the fewest unusual answers come first, up to one that
   * `isEnough`. They last until the next call.
   */
  ways(here?: Int32Array, offer?: Offer, isEnough?: (way: Way) => boolean): readonly Way[] {
    const { stop } = this.#budget;
    this.#choices.beginStep(true);
    const first = this.#take(here, offer, NONE, this.#only[0]);
    if (first.choices.length === 0) return this.#only;
    return this.#branch(first, stop, (picks, point) => this.#take(here, offer, picks, this.#newWay(), point), isEnough);
  }

  /** The ways that begin with these picks. `around` fills the slots for each, and leaves it only the choices that follow. */
  waysOn(offer: Offer, given: readonly number[], around: Around): readonly Way[] {
    const take = (picks: readonly number[], point?: number): Way => {
      around.begin();
      return this.#take(undefined, offer, [...given, ...picks], this.#newWay(), point, around.end);
    };
    const { stop } = this.#budget;
    this.#choices.beginStep(true);
    return this.#branch(take(NONE), stop, take);
  }

  /** Writes the slots' present codes into the key. If one has too many values for that, leaves a gap and says no. */
  fits(slots: Iterable<number>, key: Int32Array): boolean {
    for (const slot of slots) if (!this.packing.pack(slot, key)) return this.#overflow();
    return true;
  }

  /** `stop` is that from before the first way. The ways to a configuration must be found again even once a search has stopped. */
  #branch(
    first: Way,
    stop: string | undefined,
    take: (picks: readonly number[], point?: number) => Way,
    isEnough?: (way: Way) => boolean,
  ): readonly Way[] {
    const ways = [first];
    const departures = [{ given: 0, count: 0 }];
    for (const [index, { choices }] of ways.entries()) {
      const { given, count } = departures[index] as (typeof departures)[number];
      for (let place = given; place < Math.min(choices.length, MOST_ASKINGS); place++) {
        for (let pick = 1; pick < (choices[place]?.options ?? 0); pick++) {
          this.isLimited ||= count === this.mostDepartures;
          if (count === this.mostDepartures || isEnough?.(ways.at(-1) as Way)) return ways;
          if (ways.length >= MOST_CHOICES)
            this.#leaveGap(
              `at a step whose guards can be combined in more than ${MOST_CHOICES.toLocaleString("en")} ways`,
              0,
            );
          else if (this.#budget.stop !== stop) this.gap ??= this.#budget.stop;
          if (ways.length >= MOST_CHOICES || this.#budget.stop !== stop) return ways;
          ways.push(take([...picksOf(choices.slice(0, place)), pick], choices[place]?.point));
          departures.push({ given: place + 1, count: count + 1 });
        }
      }
      if (choices.length > MOST_ASKINGS)
        this.#leaveGap(`at a step that asks more than ${MOST_ASKINGS.toLocaleString("en")} guards`);
    }
    this.#markEndless(ways);
    return ways;
  }

  /** A loop that asks guards is endless all the same if none of their answers leads out of it. */
  #markEndless(ways: readonly Way[]): void {
    const looping = ways.filter(({ ending }) => ending === "tried");
    if (looping.length === 0 || this.#choices.hasPruned) return;
    const ending = this.#choices.leadingTo(ways.filter((way) => way.ending !== "tried").map(({ point }) => point));
    for (const way of looping)
      if (!ending.has(way.point)) way.ending = way.incidents.at(-1)?.kind === "circle" ? "restless" : "endless";
  }

  /** The one way that a move names. */
  take(here: Int32Array | undefined, { offer, picks }: Move): Way {
    this.#choices.beginStep(false);
    return this.#take(here, offer, picks, this.#newWay());
  }

  /** Takes the move from where the slots are, and leaves them where it leads. */
  retake({ offer, picks }: Move): { played: Played; choices: Way["choices"] } {
    const { runner } = this;
    this.packing.forget();
    this.#choices.beginStep(false);
    const world = this.#choices.beginWay(picks);
    const played = record(runner, offer?.input, () => (offer ? runner.run(offer, world) : this.#start(world)));
    if (played.ending !== "done") runner.slots.undo();
    return { played, choices: world.made };
  }

  #start(world: World): Way["ending"] {
    const { from, resumes } = this.#options;
    return resumes ? this.runner.resume(world, resumes) : this.runner.start(world, from);
  }

  #newWay(): Way {
    const key = new Int32Array(this.packing.words);
    return {
      key,
      point: 0,
      input: undefined,
      ending: "done",
      happened: NO_HAPPENINGS,
      incidents: NONE,
      choices: NONE,
      isDoubted: false,
      isCertain: true,
    };
  }

  #take(
    here: Int32Array | undefined,
    offer: Offer | undefined,
    picks: readonly number[],
    way: Way,
    point?: number,
    atEnd?: (way: Way) => void,
  ): Way {
    const { runner, packing } = this;
    const { slots, frame } = runner;
    const world = this.#choices.beginWay(picks, point);
    if (here) packing.load(here);
    else packing.forget();
    frame.trace = this.isTracing ? [] : undefined;
    way.ending = offer ? runner.run(offer, world) : this.#start(world);
    if (way.ending === "too-long" && world.isLost) way.ending = "tried";
    way.input = offer?.input;
    way.point = world.point;
    way.happened = frame.trace ?? NO_HAPPENINGS;
    way.incidents = frame.incidents ?? NONE;
    way.choices = world.made.length > 0 ? world.made : NONE;
    way.isDoubted = frame.incidents?.some(({ kind }) => kind === "doubt") ?? false;
    if (offer?.clock && this.#mayBeTooLate.has(offer.clock)) way.isDoubted = true;
    way.isCertain = !way.isDoubted;
    frame.trace = undefined;
    if (way.ending === "too-long") this.#leaveGap(`at a step that was cut off: ${whyEnded(way)}`);
    if (way.ending === "done") this.#pack(here, way);
    atEnd?.(way);
    slots.undo();
    let work = WORK_OF_A_WAY + frame.work;
    for (const { isOpaque } of way.choices) work += isOpaque ? WORK_OF_AN_OPAQUE_CHOICE : WORK_OF_A_QUESTION;
    this.#budget.spend(work);
    return way;
  }

  #pack(here: Int32Array | undefined, way: Way): void {
    const { packing } = this;
    const { slots } = this.runner;
    const { key } = way;
    let fits = true;
    this.samples.normalize(slots);
    if (here) {
      for (let word = 0; word < key.length; word++) key[word] = here[word] as number;
      for (let index = 0; index < slots.logged; index += 2) fits &&= packing.pack(slots.log[index] as number, key);
    } else fits = this.fits(slots.codes.keys(), key);
    if (fits) return;
    way.ending = "too-long";
    this.#overflow();
  }

  #overflow(): false {
    const { overflowed } = this.packing;
    this.#leaveGap(`where ${quote(overflowed ? keyOf(overflowed.holder) : "")} had too many values`, 0);
    return false;
  }

  #leaveGap(why: string, work = WORK_AFTER_A_GAP): void {
    this.gap ??= why;
    this.#budget.allow(work, why);
  }

  /** An event of which it cannot be told whether it comes is an opaque choice between coming and not. */
  #withItsComing(offer: Offer, input: Input): Offer {
    const { part, event } = input;
    const why = this.#options.takesEventsAsGiven ? undefined : whyItMayNotCome(input);
    if (why === undefined) return offer;
    const { frame } = this.runner;
    const at = ["events", part.type.events.findIndex(({ name }) => name === event)];
    const cause = notKnown({ part, subject: `The coming of the event ${quote(event)}`, at }, why);
    if (input.timer) this.#mayBeTooLate.add(input.timer);
    const come = (): void => {
      if (frame.ask(frame.askerOf(part, ""), true, cause) || input.timer) frame.post(offer.tasks, frame.data);
    };
    return { ...offer, tasks: [frame.newTask(come)] };
  }
}

export function picksOf(choices: Way["choices"]): number[] {
  return choices.map(({ pick }) => pick);
}

/** Ways that come to the same have the same text. One that was not followed to its end has none. */
export function outcomeOfWay({ ending, key, incidents }: Way): string | undefined {
  if (ending === "done") return key.join() + (failureIn(incidents) ? " raised" : "");
  return ending === "tried" || ending === "too-long" ? undefined : ending;
}
