import { nodesOf } from "../../model/code/tree.ts";
import { Influence, type InfluencedCone } from "../cones/influence.ts";
import { type PartCondition, Pools } from "../cones/pools.ts";
import { loneSystem, type System } from "../system.ts";
import type { Holder, SystemPart } from "../system-part.ts";
import { withSpares } from "../timers.ts";
import { Budget } from "./budget.ts";
import { type Asked, ConditionTest } from "./condition-test.ts";
import type { Decision } from "./find-goal.ts";
import type { ExploreLimits } from "./limits.ts";
import { Space, type SpaceOptions } from "./space.ts";

/** For a search with a variable that has kept an earlier one from ending. It can only still find a run. */
const WORK_WITH_A_RUNAWAY = 3_000_000;

const MANY_QUESTIONS = 16;
const WORK_A_QUESTION = 20_000;
const MOST_AHEAD = 5000;

/** One that reads a variable may need other values tried than the rest do. */
function readsOnlyStates({ condition }: PartCondition): boolean {
  return nodesOf(condition).every(({ op }) => ["state", "and", "or", "not"].includes(op));
}

export interface Wanted extends Omit<SpaceOptions, "pools" | "resumes"> {
  question?: PartCondition;
  work?: number;
}

/** Holds what the searches of one question share: their limits, their time, and the last space. */
export class Explorer {
  readonly system: System;
  readonly influence: Influence;
  readonly limits: ExploreLimits;
  readonly #deadline: number;
  readonly #resumes: SpaceOptions["resumes"];
  readonly #runaways = new Set<Holder>();
  #hasSpares = false;
  #ahead?: { space: Space; cone: InfluencedCone };
  #last?: { space: Space; cone: InfluencedCone; samples: string; use?: string };

  constructor(system: System, limits: ExploreLimits, resumes?: SpaceOptions["resumes"]) {
    this.#resumes = resumes;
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
    plain: InfluencedCone,
    { question, work = Number.POSITIVE_INFINITY, monitor, time = "reach" }: Wanted = {},
  ): Space {
    const cone = this.#hasSpares ? { ...plain, timers: withSpares(plain.timers) } : plain;
    const pools = new Pools(this.system, cone, question);
    const samples = pools.signature(
      [...cone.factors].filter((each): each is Holder => "name" in each && "part" in each),
    );
    // A monitor without a key has a search of its own.
    const use = monitor && !monitor.key ? undefined : JSON.stringify([cone.timers.length > 0 && time, monitor?.key]);
    const last = this.#last;
    const isSame =
      last?.cone.factors.size === cone.factors.size &&
      [...cone.factors].every((each) => last.cone.factors.has(each)) &&
      last.cone.timers.length === cone.timers.length &&
      cone.timers.every((timer, index) => timer === last.cone.timers[index]);
    if (isSame && last.samples === samples && use !== undefined && last.use === use) {
      last.space.search.budget.allow(work);
      return last.space;
    }

    this.forget();
    // A new space takes the start in all its ways, which can be most of the work.
    const budget = this.newBudget().allow(work);
    if (cone.variables.some((holder) => this.#runaways.has(holder)))
      budget.allow(WORK_WITH_A_RUNAWAY, "early, since an earlier one did not end");
    this.#last = {
      space: new Space(this.system, cone, budget, { pools, monitor, time, resumes: this.#resumes }),
      cone,
      samples,
      use,
    };
    return this.#last.space;
  }

  /** A space in which time is ignored. It is not kept, and has half the memory, since the last one stays beside it. */
  timelessSpaceOf(cone: InfluencedCone, { question, work = Number.POSITIVE_INFINITY, monitor }: Wanted): Space {
    const budget = new Budget({ ...this.limits, memoryMiB: this.limits.memoryMiB / 2 }, this.#deadline).allow(work);
    const pools = new Pools(this.system, cone, question);
    return new Space(this.system, cone, budget, { pools, monitor, time: "ignored", resumes: this.#resumes });
  }

  /**
   * Searches once all that these conditions read, if that is quickly done. Each would else have a search of its own, and
   * along a chain of parts those overlap almost wholly.
   */
  searchAhead(questions: readonly PartCondition[]): void {
    const plain = questions.filter(readsOnlyStates);
    if (plain.length < MANY_QUESTIONS) return;
    const cone = this.influence.coneOf(plain.flatMap(({ part, condition }) => this.influence.readBy(part, condition)));
    const space = new Space(this.system, cone, this.newBudget().allow(WORK_A_QUESTION * plain.length));
    space.search.finish(() => space.search.count > MOST_AHEAD);
    if (space.isWhole && space.search.count <= MOST_AHEAD) this.#ahead = { space, cone };
  }

  /** Whether that search shows that the condition never holds. */
  isRuledOutAhead(asked: Asked): boolean {
    const { space, cone } = this.#ahead ?? {};
    const read = space && readsOnlyStates(asked) ? this.influence.readBy(asked.part, asked.condition) : undefined;
    if (!space || !read?.every((factor) => cone?.factors.has(factor))) return false;
    const test = new ConditionTest(space.stepper, asked);
    return space.search.find((here) => test.at(here) !== "no") === undefined;
  }

  /**
   * A search keeps the time of one item of each delayed send, which is enough for most proofs. Where it is not, this asks
   * again with clocks for several.
   */
  refining<Answer extends Pick<Decision, "answer">>(ask: () => Answer): Answer {
    const first = ask();
    if (first.answer !== "unknown" || !this.#last?.space.timed?.loose.size) return first;
    this.#hasSpares = true;
    const second = ask();
    this.#hasSpares = false;
    return second;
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
