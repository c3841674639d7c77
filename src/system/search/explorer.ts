import { Influence, type InfluencedCone } from "../cones/influence.ts";
import { type PartCondition, Pools } from "../cones/pools.ts";
import { loneSystem, type System } from "../system.ts";
import type { Holder, SystemPart } from "../system-part.ts";
import type { TimeUse } from "../time/timed-system.ts";
import { Budget } from "./budget.ts";
import type { ExploreLimits } from "./limits.ts";
import { Space, type SpaceOptions } from "./space.ts";

/** For a search with a variable that has kept an earlier one from ending. It can only still find a run. */
const WORK_WITH_A_RUNAWAY = 3_000_000;

export interface Wanted extends Omit<SpaceOptions, "pools"> {
  question?: PartCondition;
  work?: number;
}

/** Holds what the searches of one question share: their limits, their time, and the last space. */
export class Explorer {
  readonly system: System;
  readonly influence: Influence;
  readonly limits: ExploreLimits;
  readonly #deadline: number;
  readonly #runaways = new Set<Holder>();
  #last?: { space: Space; cone: InfluencedCone; samples: string; use?: TimeUse };

  constructor(system: System, limits: ExploreLimits) {
    this.system = system;
    this.influence = new Influence(system);
    this.limits = limits;
    this.#deadline = performance.now() + limits.seconds * 1000;
  }

  newBudget(): Budget {
    return new Budget(this.limits, this.#deadline);
  }

  /**
   * The space of a cone, with the values that this question needs tried. Only the last is kept, so that memory stays
   * within the limit.
   */
  spaceOf(
    cone: InfluencedCone,
    { question, work = Number.POSITIVE_INFINITY, monitor, time = "reach" }: Wanted = {},
  ): Space {
    const pools = new Pools(this.system, cone, question);
    const samples = pools.signature(
      [...cone.factors].filter((each): each is Holder => "name" in each && "part" in each),
    );
    const use = cone.timers.length > 0 ? time : undefined;
    const last = this.#last;
    const isSame =
      last?.cone.factors.size === cone.factors.size &&
      [...cone.factors].every((each) => last.cone.factors.has(each)) &&
      last.cone.timers.length === cone.timers.length &&
      cone.timers.every((timer, index) => timer === last.cone.timers[index]);
    if (isSame && last.samples === samples && last.use === use && !monitor && !last.space.stepper.runner.watch) {
      last.space.search.budget.allow(work);
      return last.space;
    }

    this.forget();
    // A new space takes the start in all its ways, which can be most of the work.
    const budget = this.newBudget().allow(work);
    if (cone.variables.some((holder) => this.#runaways.has(holder)))
      budget.allow(WORK_WITH_A_RUNAWAY, "early, since an earlier one did not end");
    this.#last = { space: new Space(this.system, cone, budget, { pools, monitor, time }), cone, samples, use };
    return this.#last.space;
  }

  /** Lets go of the last space, so that the next question starts afresh. */
  forget(): void {
    for (const { holder } of this.#last?.space.runaways ?? []) this.#runaways.add(holder);
    this.#last = undefined;
  }

  /** The space of one of the system's machines by itself, as far as it goes with this much work. */
  spaceAlone(part: SystemPart, work: number): Space {
    return spaceAlone(loneSystem(part, this.system.placeOf), this.newBudget().allow(work));
  }
}

export function spaceAlone(system: System, budget: Budget): Space {
  return new Space(system, new Influence(system).coneOf([system.top]), budget);
}
