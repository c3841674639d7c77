import { withAncestors } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { ChartState } from "../../statechart/chart.ts";
import { namesOf } from "../../statechart/configuration.ts";
import { type Cause, describeCauses } from "../causes.ts";
import { type Input, inputOf } from "../inputs.ts";
import { failureIn } from "../running/happening.ts";
import { lacksInitialState, outcomeOf, type Played } from "../running/played.ts";
import type { RunStep } from "../running/run.ts";
import type { Budget } from "../search/budget.ts";
import { isFree, markCertain } from "../search/certainty.ts";
import type { Search } from "../search/search.ts";
import { outcomeOfWay, picksOf, Stepper, type Way } from "../search/stepper.ts";
import { tellRun } from "../search/tell-run.ts";
import { isSameKey, type Move, type Sink } from "../search/transition-system.ts";
import { quoteStates, type SystemPart } from "../system-part.ts";
import type { UntimedSystem } from "../time/timed-system.ts";
import type { Timer } from "../timers.ts";
import type { Entry, Expectation } from "./expectation.ts";
import { historyOf, type Mismatch, matchStep, missingEntry, type Progress } from "./match-step.ts";

export interface ScenarioSearch {
  result: "passes" | "might-pass" | "exhausted" | "over-budget";
  /** The run that passes, or that might, or else the one that came furthest. */
  steps: RunStep[];
  played: Played[];
  /** The owner's active states at the end of that run. */
  owner: readonly ChartState[];
  /** Absent if the run gets through. */
  mismatch?: Mismatch;
  /** Why neither verdict is sure, in sentences. */
  doubts: string[];
}

/** What one step has done to a run that was following its scenario. */
interface Advance {
  /** Absent where the run has departed from it. */
  progress?: Progress;
  /** Where it has departed, or what it still lacks. */
  mismatch?: Mismatch;
}

/** Where a run is: on its way to the scenario's first state, within the scenario, or past its end. */
const PHASES = { before: 2, within: 0, through: 1 };

/** The parts, and four words beside them: the entries and the items matched, the departures, and the phase. Its first lot has all inputs, and each timer has one more. */
export class ScenarioSystem implements UntimedSystem {
  readonly words: number;
  readonly inputs: number;
  readonly stepper: Stepper;
  readonly #expectation: Expectation;
  readonly #countsLeaving: boolean;
  readonly #mostDepartures: number;
  /** How far the run had come before the step that is being tried. */
  #before = NO_PROGRESS;
  readonly #doubts = new Set<Cause>();
  /** The last step of the run that has come furthest. */
  #furthest?: { from?: Int32Array; move: Move; rank: number };

  constructor(expectation: Expectation, budget: Budget, countsLeaving: boolean, mostDepartures: number) {
    const { system, cone, initial } = expectation;
    const from = initial && new Map([[system.top, [initial]]]);
    this.#expectation = expectation;
    this.#countsLeaving = countsLeaving;
    this.#mostDepartures = mostDepartures;
    this.stepper = new Stepper(system, cone, budget, {
      keepsAll: true,
      from,
      takesEventsAsGiven: true,
      historyOf: (happened) => historyOf(expectation, this.#before, happened, countsLeaving),
    });
    this.words = this.stepper.packing.words + 4;
    this.inputs = 1 + cone.timers.length;
  }

  clockOf(lot: number): Timer | undefined {
    return this.#expectation.cone.timers[lot - 1];
  }

  initial(sink: Sink): void {
    for (const [way, key] of this.#steps(undefined, 0)) sink.add(key, way.isCertain);
  }

  successors(here: Int32Array, lot: number, sink: Sink): void {
    if (this.#phaseAt(here) !== PHASES.through)
      for (const [way, key] of this.#steps(here, lot)) sink.add(key, way.isCertain);
  }

  moveTo(here: Int32Array | undefined, lot: number, there: Int32Array): Move {
    let best: { move: Move; rank: number } | undefined;
    for (const [way, key] of this.#steps(here, lot)) {
      const rank = Number(way.isCertain) + Number(isFree(way));
      if (isSameKey(key, there) && (!best || rank > best.rank)) best = { move: this.#moveOf(way), rank };
    }
    return best?.move as Move;
  }

  searchWith(search: Search): ScenarioSearch {
    const { stepper } = this;
    const { system, initial } = this.#expectation;
    const through = search.find((here) => this.#phaseAt(here) === PHASES.through);
    const { from, move } = this.#furthest ?? { move: { picks: [] } };
    const moves =
      through === undefined ? [...(from ? search.movesTo(search.indexOf(from)) : []), move] : search.movesTo(through);
    const given = initial && { "": namesOf([...withAncestors([initial])].filter(({ parent }) => parent).reverse()) };
    const { steps, played, causes } = tellRun(stepper, moves, given);
    // Only the last step can depart from the scenario, and only its match needs the parts' states.
    const { mismatch } = played.reduce<Advance>(
      ({ progress = NO_PROGRESS }, step) => this.#advance(progress, step),
      {},
    );
    const isReal = through !== undefined && search.isReal(through);
    const doubts = describeCauses([...(through === undefined ? [] : causes), ...this.#doubts], system.placeOf);
    const isCutShort = search.budget.stop !== undefined || stepper.gap !== undefined;
    return {
      result: isReal ? "passes" : through !== undefined ? "might-pass" : isCutShort ? "over-budget" : "exhausted",
      steps,
      played,
      owner: this.#activeIn(system.top),
      mismatch: through === undefined ? mismatch : undefined,
      doubts: [...Array.from(stepper.runner.unstarted, lacksInitialState), ...doubts],
    };
  }

  #phaseAt(here: Int32Array): number {
    return here[this.words - 1] as number;
  }

  #activeIn(part: SystemPart): readonly ChartState[] {
    const { slots } = this.stepper.runner;
    const member = slots.memberOf(part);
    return member ? slots.configurationOf(member).active : [];
  }

  #moveOf({ input, choices }: Way): Move {
    return { offer: input && this.stepper.offerOf(input), picks: picksOf(choices) };
  }

  /** Any input may come, until the owner is first in the state. */
  *#stepsTo(state: ChartState, here: Int32Array | undefined, firing?: Input[]): Generator<[Way, Int32Array]> {
    const { stepper } = this;
    const { system, cone } = this.#expectation;
    stepper.mostDepartures = Number.POSITIVE_INFINITY;
    for (const input of here ? (firing ?? system.inputs.of(cone.machines)) : [undefined]) {
      const ways = stepper.ways(here, input && stepper.offerOf(input));
      markCertain(ways, outcomeOfWay);
      for (const way of ways.filter(({ ending }) => ending === "done")) {
        stepper.packing.load(way.key);
        const phase = this.#activeIn(system.top).includes(state) ? PHASES.within : PHASES.before;
        yield [way, Int32Array.of(...way.key, 0, 0, 0, phase)];
      }
    }
  }

  #steps(here: Int32Array | undefined, lot: number): Generator<[Way, Int32Array]> {
    const { ledTo } = this.#expectation;
    const timer = this.clockOf(lot);
    const firing = timer && [inputOf(timer)];
    const isBefore = ledTo && (!here || this.#phaseAt(here) === PHASES.before);
    return isBefore ? this.#stepsTo(ledTo, here, firing) : this.#stepsWithin(here, firing);
  }

  /** The ways that keep to the scenario, and where they lead. */
  *#stepsWithin(here: Int32Array | undefined, firing?: Input[]): Generator<[Way, Int32Array]> {
    const { stepper } = this;
    const { words } = stepper.packing;
    const before = here ? { entries: here[words] as number, items: here[words + 1] as number } : NO_PROGRESS;
    this.#before = before;
    const departed = here?.[words + 2] ?? 0;
    const departuresAfter = ({ choices }: Way): number =>
      this.#mostDepartures < Infinity ? departed + choices.filter(({ pick }) => pick > 0).length : 0;
    stepper.mostDepartures = this.#mostDepartures - departed;
    for (const input of here ? (firing ?? inputsToTry(this.#expectation, before)) : [undefined]) {
      const ways = stepper.ways(here, input && stepper.offerOf(input));
      const keys = new Map<Way, Int32Array>();
      for (const way of ways.filter(({ ending }) => ending !== "tried")) {
        if (way.ending === "done") stepper.packing.load(way.key);
        for (const incident of way.incidents) if (incident.kind === "doubt") this.#doubts.add(incident.cause);
        const { progress, mismatch } = this.#advance(before, way);
        if (progress)
          keys.set(
            way,
            Int32Array.of(
              ...way.key,
              progress.entries,
              progress.items,
              departuresAfter(way),
              mismatch ? PHASES.within : PHASES.through,
            ),
          );
        // Of two runs that have come equally far, one that goes wrong tells more than one that has only not gone on.
        const rank = mismatch ? rankOf(mismatch) + (progress ? 0 : 0.5) : -1;
        if (
          mismatch &&
          (progress || isTelling(this.#expectation, before, way, mismatch)) &&
          rank > (this.#furthest?.rank ?? -1)
        )
          this.#furthest = { from: here?.slice(), move: this.#moveOf(way), rank };
      }
      markCertain(ways, (way) => keys.get(way)?.join());
      yield* keys;
    }
  }

  /** The slots must hold what the step has led to. */
  #advance(before: Progress, played: Played): Advance {
    const expectation = this.#expectation;
    const statesOf = (part: SystemPart): string => quoteStates(this.#activeIn(part));
    const progress = matchStep(expectation, before, played, { countsLeaving: this.#countsLeaving, statesOf });
    if ("says" in progress) return { mismatch: progress };
    const { entries, itemKinds = [], final, system } = expectation;
    const isIdle =
      played.input && !played.input.timer && rankOf(progress) === rankOf(before) && outcomeOf(played) !== "fired";
    if (isIdle || progress.entries < entries.length)
      return {
        progress: isIdle ? undefined : progress,
        mismatch: missingEntry(expectation, progress, played.happened, statesOf),
      };
    const item = itemKinds[progress.items];
    if (item !== undefined)
      return {
        progress,
        mismatch: {
          ...progress,
          says: `fails at item ${progress.items + 1}: ${quote(item)} should come, and nothing more is sent.`,
        },
      };
    const owner = this.#activeIn(system.top);
    if (!final || owner.includes(final)) return { progress };
    const says = `ends in ${owner.map(({ name }) => quote(name)).join(", ")}, and not in ${quote(final.name)}.`;
    return { progress, mismatch: { ...progress, says, part: system.top } };
  }
}

const NO_PROGRESS: Progress = { entries: 0, items: 0 };

export function rankOf({ entries, items }: Progress): number {
  return entries + items;
}

/** Most inputs are tried only in case they help. That one has failed explains nothing, unless it had to do with what comes next. */
function isTelling(
  { entries }: Expectation,
  before: Progress,
  { input, ending, happened, incidents }: Played,
  mismatch: Mismatch,
): boolean {
  if (!input || input.timer || ending !== "done" || failureIn(incidents) || rankOf(mismatch) > rankOf(before))
    return true;
  const expected = entries[mismatch.entries];
  return (
    expected !== undefined && happened.some(({ part, event }) => part === expected.part && event === expected.event)
  );
}

/** The inputs that could lead to what is expected next, the likeliest first. */
function inputsToTry({ system, entries, itemKinds, listsAll, unlisted }: Expectation, progress: Progress): Input[] {
  const { inputs } = system;
  const offers = new Map<string, Input>();
  const kinds = new Set([itemKinds?.[progress.items]]);
  // In tg-model's order, an input is listed after all the items that it causes.
  for (let index = progress.entries; index < entries.length; index++) {
    const { part, event } = entries[index] as Entry;
    kinds.add(event);
    if (!inputs.isTimed(part, event) && !(listsAll && inputs.isDelivered(part, event)))
      offers.set(`${part.order} ${event}`, { part, event });
    if (!inputs.canArrive(part, event)) break;
  }
  return [...offers.values(), ...inputs.sends.filter(({ event }) => kinds.has(event)), ...unlisted];
}
