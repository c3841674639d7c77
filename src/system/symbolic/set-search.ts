import { required } from "../../model/collections.ts";
import type { Cone } from "../cones/cone.ts";
import type { Budget } from "../search/budget.ts";
import type { ConeSystem } from "../search/cone-system.ts";
import type { Observations } from "../search/observations.ts";
import type { Stepper } from "../search/stepper.ts";
import type { Move } from "../search/transition-system.ts";
import type { System } from "../system.ts";
import { Flows, type Lot } from "./flows.ts";
import { type Leg, Legs } from "./legs.ts";
import { Saturation } from "./saturate.ts";
import { EMPTY, END, type Node, Sets } from "./sets.ts";
import { quickTrail, shortestTrail, type Trail } from "./trails.ts";

/** What it shares with the plain search of the same cone. */
export interface Shared {
  system: System;
  cone: Cone;
  stepper: Stepper;
  moves: ConeSystem;
  observations: Observations;
}

/** Each operation goes down the levels by recursion. */
export const MOST_LEVELS = 1500;
const WORK_OF_AN_OPERATION = 4;
const BYTES_A_LEG = 600;
/** Against the limit on configurations, a node counts as one, and a leg as this many. */
const NODES_A_LEG = 15;
const WORK_BETWEEN_COUNTS = 5_000_000;
/** For all shortest runs of one search. Further ones are found in a quicker way, and may be longer. */
const WORK_FOR_THE_SHORTEST = 6_000_000;

/** Is thrown through the operations when the work that they were given is done. */
const BREAK = Symbol("break");

/** The search of a cone that holds its configurations as sets. It takes the same steps as the plain one, a leg at a time. */
export class SetSearch {
  readonly sets: Sets;
  readonly flows: Flows;
  readonly lots: Lot[];
  readonly budget: Budget;
  /** By level, its slot. */
  readonly order: number[];
  /** Once they are known: the configurations that are reached without an opaque choice, and all that may be. */
  real: Node | undefined = undefined;
  all: Node | undefined = undefined;
  /** It has found at least so many. */
  count = 0n;
  /** The legs in which something goes wrong, each with a lot whose step takes it. */
  readonly mishaps: [Leg, Lot][] = [];
  readonly #shared: Shared;
  readonly #first = { real: EMPTY, all: EMPTY };
  readonly #trails = new Map<string, Trail>();
  /** By a configuration's values, the trail on which it was found. */
  readonly #found = new Map<string, Trail>();
  #saturation: Saturation;
  #work = 0;
  #breakAt = Number.POSITIVE_INFINITY;
  #countAt = WORK_BETWEEN_COUNTS;
  #workForTheShortest = WORK_FOR_THE_SHORTEST;

  constructor(shared: Shared, order: number[], budget: Budget, heapBytes: () => number) {
    const { cone, stepper, moves, observations } = shared;
    this.#shared = shared;
    this.budget = budget;
    this.order = order;
    this.sets = new Sets(this.order.length);
    const legs = new Legs(stepper, {
      order: this.order,
      mayRaise: cone.mayRaise ?? true,
      observe(way) {
        observations.noteCauses(way);
        moves.hasStoppedAtBreach ||= way.incidents.some(({ kind }) => kind === "breach");
      },
    });
    this.flows = new Flows(this.sets, legs);
    this.lots = moves.offers.map((offer) => ({ offer, start: legs.startOf(offer), top: this.order.length - 1 }));
    moves.initial({
      add: (key, isCertain) => {
        const single = this.sets.single(this.valuesOf(key));
        this.#first.all = this.sets.union(this.#first.all, single);
        if (isCertain) this.#first.real = this.sets.union(this.#first.real, single);
      },
    });
    this.#saturation = this.#newSaturation(true);
    this.flows.onLesson = (learned, lot) => {
      for (const leg of learned) if (leg.mishap) this.mishaps.push([leg, lot]);
      this.#spend(legs.takeWork());
    };
    this.sets.report = (operations) => this.#spend(WORK_OF_AN_OPERATION * operations);
    budget.heapBytes = heapBytes;
  }

  get bytes(): number {
    return this.sets.bytes + this.flows.legs.count * (BYTES_A_LEG + 2 * this.order.length);
  }

  /** Goes on for this much work, or to its limits. */
  advance(work: number): void {
    this.attempt(() => {
      if (this.real === undefined) {
        this.real = this.#saturation.close(this.#first.real);
        this.#saturation = this.#newSaturation(false);
      }
      const isSame = !this.flows.legs.hasUncertain && this.#first.all === this.#first.real;
      this.all = isSame ? this.real : this.#saturation.close(this.sets.union(this.real, this.#first.all));
    }, work);
    this.#recount();
  }

  /** Nothing if the work is broken off, after so much of it or at a limit. */
  attempt<Result>(work: () => Result, most = Number.POSITIVE_INFINITY): Result | undefined {
    const outer = this.#breakAt;
    this.#breakAt = Math.min(outer, this.#work + most);
    try {
      return work();
    } catch (thrown) {
      if (thrown !== BREAK) throw thrown;
      this.sets.recover();
      return undefined;
    } finally {
      this.#breakAt = outer;
    }
  }

  /** Those of `all` from which steps lead into the set. */
  leadingTo(set: Node, isCertainOnly: boolean): Node {
    const { flows, lots } = this;
    return new Saturation(flows, lots, (lot, node) => flows.preimage(lot, node, isCertainOnly)).close(set, this.all);
  }

  isReal(key: Int32Array): boolean {
    return this.sets.descend(this.real ?? EMPTY, this.valuesOf(key)) === END;
  }

  /** One of the set's configurations that is near the start, and really reached if any is. */
  nearest(set: Node): Int32Array {
    const real = this.sets.both(set, this.real ?? EMPTY);
    const find = (isShortest: boolean): [Int32Array, Trail] => {
      const trail = this.#trailOf(isShortest, real !== EMPTY);
      return [trail.nearest(real || set), trail];
    };
    const before = this.#work;
    const shortest =
      this.#workForTheShortest > 0 ? this.attempt(() => find(true), this.#workForTheShortest) : undefined;
    this.#workForTheShortest -= this.#work - before;
    const [values, trail] = shortest ?? find(false);
    if (!this.#found.has(values.join())) this.#found.set(values.join(), trail);
    return this.keyOf(values);
  }

  /** The moves from the start to a configuration that `nearest` has given. No limit breaks this off. */
  movesTo(key: Int32Array): { moves: Move[]; isShortest: boolean } {
    const values = this.valuesOf(key);
    const trail = required(this.#found, values.join());
    const { report } = this.sets;
    this.sets.report = () => {};
    const moves = trail.movesBack(values).reverse();
    this.sets.report = report;
    return {
      moves: [this.#shared.moves.moveTo(undefined, 0, this.keyOf(values)), ...moves],
      isShortest: trail.isShortest,
    };
  }

  valuesOf(key: Int32Array): Int32Array {
    return Int32Array.from(this.order, (slot) => this.#shared.stepper.packing.codeIn(key, slot));
  }

  keyOf(values: Int32Array): Int32Array {
    const { packing } = this.#shared.stepper;
    const key = new Int32Array(packing.words);
    for (const [level, slot] of this.order.entries()) packing.put(key, slot, values[level] as number);
    return key;
  }

  #newSaturation(isCertainOnly: boolean): Saturation {
    return new Saturation(this.flows, this.lots, (lot, node) => this.flows.image(lot, node, isCertainOnly));
  }

  #trailOf(isShortest: boolean, isCertainOnly: boolean): Trail {
    const key = `${isShortest} ${isCertainOnly}`;
    const first = isCertainOnly ? this.#first.real : this.#first.all;
    if (!this.#trails.has(key))
      this.#trails.set(
        key,
        (isShortest ? shortestTrail : quickTrail)({ flows: this.flows, lots: this.lots, first, isCertainOnly }),
      );
    return required(this.#trails, key);
  }

  #spend(work: number): void {
    this.#work += work;
    if (this.#work >= this.#countAt) this.#recount();
    const held = this.sets.size + NODES_A_LEG * this.flows.legs.count;
    if (!this.budget.spend(work) || !this.budget.mayHold(held) || this.#work >= this.#breakAt) throw BREAK;
  }

  #recount(): void {
    const count = this.sets.count(this.all ?? this.#saturation.current);
    this.#countAt = this.all === undefined ? this.#work + WORK_BETWEEN_COUNTS : Number.POSITIVE_INFINITY;
    if (count > this.count) this.count = count;
    this.budget.configurations = Number(this.count);
  }
}
