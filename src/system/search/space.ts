import { printValue } from "../../model/code/print.ts";
import { spellName } from "../../model/code/tokens.ts";
import { quote } from "../../model/diagnostic.ts";
import { closedRange } from "../../model/values.ts";
import type { ChartState } from "../../statechart/chart.ts";
import { type Cause, describeCauses, Unknown } from "../causes.ts";
import type { Cone } from "../cones/cone.ts";
import { inputOf } from "../inputs.ts";
import type { Happening } from "../running/happening.ts";
import { lacksInitialState } from "../running/played.ts";
import type { VariableSlot } from "../running/slots.ts";
import type { SetSearch } from "../symbolic/set-search.ts";
import { firstResting, type MeantState, observeMishaps } from "../symbolic/sightings.ts";
import type { System } from "../system.ts";
import { innermostNames } from "../system-part.ts";
import { TimedSystem, type TimeUse } from "../time/timed-system.ts";
import type { Budget } from "./budget.ts";
import { ConeSystem } from "./cone-system.ts";
import { describeSize } from "./largest-slots.ts";
import { Observations, type Witness } from "./observations.ts";
import { Race } from "./race.ts";
import { Search } from "./search.ts";
import { Stepper, type StepperOptions } from "./stepper.ts";
import { type ToldRun, tellRun } from "./tell-run.ts";
import type { Move } from "./transition-system.ts";

/** A variable with this many values is named where a search does not end. */
const MANY_VALUES = 100;

const PLAIN_ONLY = {
  timers: ["Where the answer may depend on timers, configurations are searched one by one, which limits their number."],
  loops: ["To find a loop, configurations are searched one by one, which limits their number."],
};

export interface SpaceOptions extends Pick<StepperOptions, "pools" | "monitor" | "resumes"> {
  /** Where it is `ignored`, each timer can fire at any moment. Such a space shows only what cannot happen. */
  time?: TimeUse | "ignored";
}

/** The search of one cone, with what it has seen and what that leaves open. */
export class Space {
  readonly system: System;
  readonly cone: Cone;
  readonly stepper: Stepper;
  readonly moves: ConeSystem;
  /** Absent where there are no clocks. */
  readonly timed?: TimedSystem;
  readonly search: Search;
  readonly observations = new Observations();
  readonly #race: Race;
  /** What keeps it from holding its configurations as sets. */
  readonly #isPlainOnly?: "timers" | "loops";
  #hasObserved = false;
  #hasSeenEnough?: () => boolean;

  constructor(system: System, cone: Cone, budget: Budget, { time = "reach", ...options }: SpaceOptions = {}) {
    const { observations } = this;
    this.system = system;
    this.cone = cone;
    this.stepper = new Stepper(system, time === "ignored" ? { ...cone, timers: [] } : cone, budget, {
      ...options,
      observe: (code, taken) => {
        observations.observe(code, taken);
        if (this.#hasSeenEnough?.()) budget.allow(0);
      },
    });
    const { clocks, marks } = this.stepper.runner.slots;
    const inputs = [...system.inputs.of(cone.machines), ...cone.timers.map(inputOf)];
    this.moves = new ConeSystem(this.stepper, inputs, budget, observations);
    if (time !== "ignored" && clocks.length + marks.length > 0)
      this.timed = new TimedSystem(this.moves, this.stepper, budget, time);
    this.search = new Search(this.timed ?? this.moves, budget);
    this.#isPlainOnly = clocks.length > 0 ? "timers" : time === "loops" || marks.length > 0 ? "loops" : undefined;
    this.#race = new Race(this.search, this, this.#isPlainOnly === undefined);
    observations.isReal = (key) => this.isReal(key) && !this.timed?.isLoose(key);
  }

  /** How many configurations it has found. */
  get count(): bigint {
    return this.#race.whole?.count ?? BigInt(this.search.count);
  }

  /** Whether a run without an opaque choice leads to a configuration that has been found. */
  isReal(key: Int32Array): boolean {
    const index = this.search.indexOf(key);
    return index < 0 ? (this.#race.sets?.isReal(key) ?? false) : this.search.isReal(index);
  }

  /**
   * Searches until `isEnough`, or to the end. If sets have come there first, `bySets` is asked of those. Where that gives
   * nothing or goes past a limit, the plain search goes on after all.
   */
  explore<Answer>(isEnough: () => boolean, bySets: (sets: SetSearch) => Answer | undefined): Answer | undefined {
    this.#race.run(isEnough);
    const sets = this.#race.whole;
    if (!sets || isEnough()) return undefined;
    const answer = sets.attempt(() => {
      if (this.moves.hasStoppedAtBreach) this.#observe(sets);
      return bySets(sets);
    });
    if (answer !== undefined) return answer;
    this.#race.giveUpSets();
    this.#race.run(isEnough);
    return undefined;
  }

  /** Searches to the end, or until `isEnough`, and observes all that happens. */
  finish(isEnough = () => false): void {
    this.explore(isEnough, (sets) => this.#observe(sets));
  }

  #observe(sets: SetSearch): true {
    if (!this.#hasObserved) observeMishaps(sets, this);
    this.#hasObserved = true;
    return true;
  }

  /**
   * What `judge` says of the first configuration that no input changes and of which it says anything. It need not be
   * asked of one in which no machine is in a state that `isMeant`.
   */
  firstStuck<Said>(judge: (here: Int32Array) => Said | undefined, isMeant: MeantState = () => true): Said | undefined {
    const bySets = this.explore(
      () => false,
      (sets) => firstResting(sets, this, judge, isMeant),
    );
    if (bySets) return bySets.said;
    for (const index of this.search.stuck) {
      const said = judge(this.search.select(index).slice());
      if (said !== undefined) return said;
    }
    return undefined;
  }

  /** Searches until enough states and transitions have been seen. It may stop within a step, and cannot go on then. */
  skim(hasSeenEnough: () => boolean): void {
    this.#hasSeenEnough = hasSeenEnough;
    this.search.finish(hasSeenEnough);
  }

  /** Some configuration that it has expanded may have steps that it does not know. */
  get hasGaps(): boolean {
    const { stepper, moves, observations } = this;
    return (
      stepper.gap !== undefined ||
      moves.hasStoppedAtBreach ||
      observations.doubts.size + stepper.runner.unstarted.size > 0
    );
  }

  /** Whether it holds all that the real parts can reach, once it is finished. */
  get isWhole(): boolean {
    return !this.hasGaps && this.stop === undefined && this.search.count > 0;
  }

  /** Why it has ended early, in words that complete "The search stopped …". */
  get stop(): string | undefined {
    return this.#race.whole ? undefined : this.search.budget.stop;
  }

  /** The variables without bounds that have taken the most values, where the search has stopped. */
  get runaways(): VariableSlot[] {
    const { variables } = this.stepper.runner.slots;
    const unbounded = variables.filter(
      ({ holder: { variable }, values }) => !closedRange(variable) && !variable.values && values.length >= MANY_VALUES,
    );
    const most = Math.max(0, ...unbounded.map(({ values }) => values.length));
    return this.stop === undefined ? [] : unbounded.filter(({ values }) => 2 * values.length > most);
  }

  /** Why it is not whole, in sentences. */
  caveats(): string[] {
    const { search, stepper, observations } = this;
    const stop = this.stop ?? stepper.gap;
    const breaches = this.moves.hasStoppedAtBreach ? [...observations.breaches.values()] : [];
    return [
      ...(stop === undefined
        ? []
        : [`The search stopped with ${search.count.toLocaleString("en")} configurations, ${stop}.`]),
      ...(this.stop === undefined || this.runaways.length > 0 ? [] : describeSize(search, stepper)),
      ...(this.stop === undefined || !this.#isPlainOnly ? [] : PLAIN_ONLY[this.#isPlainOnly]),
      ...(search.count === 0 && stop === undefined ? ["The parts never finish starting."] : []),
      ...Array.from(stepper.runner.unstarted, lacksInitialState),
      ...this.describe([
        ...this.runaways.map(runawayCause),
        ...observations.doubts,
        ...breaches.map(({ cause }) => ({ ...cause, says: `${cause.says}, and what follows was not searched` })),
        // A number that is only sampled may be what makes the search large.
        ...(stop === undefined ? [] : [...observations.opaque].filter(({ says }) => says.includes("`values`"))),
      ]),
    ];
  }

  describe(causes: Iterable<Cause>): string[] {
    return describeCauses(causes, this.system.placeOf);
  }

  /** Whether a timer that runs could change the configuration, now or later. */
  waitsForTimer(here: Int32Array): boolean {
    const { stepper, moves, timed } = this;
    return moves.offers.some(
      (offer, input) =>
        offer.clock &&
        timed?.mayCome(here, input) &&
        stepper.ways(here, offer).some(({ ending, key }) => ending !== "done" || timed.hasChanged(here, input, key)),
    );
  }

  /** Why some of its steps are not certain. */
  get uncertainties(): Cause[] {
    return [...this.observations.opaque, ...this.#looseCauses()];
  }

  /** All that can happen in the steps from a configuration. */
  happeningsFrom(here: Int32Array): Happening[] {
    const { stepper, moves, timed } = this;
    const lots = moves.lotsAt?.(here) ?? [...moves.offers.keys()];
    const offers = lots.flatMap((input) => ((timed?.mayCome(here, input) ?? true) && moves.offers[input]) || []);
    stepper.isTracing = true;
    const happened = offers.flatMap((offer) => stepper.ways(here, offer).flatMap((way) => way.happened));
    stepper.isTracing = false;
    return happened;
  }

  /** A run to a configuration that has been found, and on by these moves. The slots are left at its end. */
  runTo(key: Int32Array, ...onward: Move[]): ToldRun {
    const { search } = this;
    const index = search.indexOf(key);
    const loose = this.isReal(key) ? [] : this.#looseCauses();
    const { sets } = this.#race;
    const { moves, isShortest } =
      index < 0 && sets ? sets.movesTo(key) : { moves: search.movesTo(index), isShortest: true };
    const run = tellRun(this.stepper, [...moves, ...onward]);
    return { ...run, causes: [...run.causes, ...loose], mayBeLonger: !isShortest };
  }

  #looseCauses(): Cause[] {
    const says =
      "can be on its way more often at once than a search keeps the time of. Send it less often, or cancel the last one first";
    return Array.from(this.timed?.loose ?? [], ({ part, event, at }) => ({
      part,
      subject: `The delayed ${quote(event)}`,
      at,
      says,
    }));
  }

  runOf({ from, move }: Witness): ToldRun {
    return from ? this.runTo(from, move) : tellRun(this.stepper, [move]);
  }

  /** The innermost states and the values that the slots hold now, spelled as in a condition. */
  describeSlots(): string[] {
    const { slots } = this.stepper.runner;
    const dotted = (path: string): string => path.split(".").map(spellName).join(".");
    // A state whose timer the search has left out may be over by now.
    const isKnown = (state: ChartState): boolean => !this.cone.stopped?.some((timer) => timer.state === state);
    const states = slots.members.flatMap((member) =>
      innermostNames(slots.configurationOf(member).active.filter(isKnown)).map(
        (name) => (member.part.path && `${dotted(member.part.path)}=`) + spellName(name),
      ),
    );
    const values = slots.variables.flatMap((slot) => {
      const value = slots.valueIn(slot);
      const { part, name } = slot.holder;
      return value instanceof Unknown || slot.holder === part.started
        ? []
        : `${part.path && `${dotted(part.path)}.`}${name}=${printValue(value)}`;
    });
    return [...states, ...values];
  }
}

function runawayCause({ holder: { part, name }, values }: VariableSlot): Cause {
  const at = ["variables", [...part.named.keys()].indexOf(name)];
  const says = `has taken ${values.length.toLocaleString("en")} values, and may grow without end. Stop it with a condition, or give it a \`range\``;
  return { part, subject: `The variable ${quote(name)}`, at, says };
}
