import { type Expression, nodesOf } from "../../model/code/tree.ts";
import type { Cause, Origin, Unknown } from "../causes.ts";
import type { PartCondition } from "../cones/pools.ts";
import { compileTruth } from "../running/compile-expression.ts";
import { NO_DATA } from "../running/happening.ts";
import type { Offer } from "../running/runner.ts";
import type { SetSearch } from "../symbolic/set-search.ts";
import type { Node } from "../symbolic/sets.ts";
import { holding, passing } from "../symbolic/where.ts";
import { isFree } from "./certainty.ts";
import { picksOf, type Stepper } from "./stepper.ts";
import type { Move } from "./transition-system.ts";

/** A condition that is asked of a part, and where it is written. */
export interface Asked extends PartCondition, Origin {}

export type Truth = "yes" | "maybe" | "no";

function readsTheWorld(condition: Expression): boolean {
  return nodesOf(condition).some((node) => node.op === "variable" && node.variable.external);
}

/** Tests a condition between two steps. The world may first set the external variables as it likes. */
export class ConditionTest {
  /** Why it has come out as `maybe` somewhere. */
  readonly doubts = new Set<Cause>();
  readonly #stepper: Stepper;
  readonly #asked: Asked;
  readonly #truth: () => unknown;
  /** A step that tests it, and that is broken off where it does not hold. */
  readonly #offer: Offer;
  readonly #readsTheWorld: boolean;

  constructor(stepper: Stepper, asked: Asked) {
    const { frame } = stepper.runner;
    const { part, subject, at, condition } = asked;
    const compute = compileTruth(condition, { frame, origin: { part, subject, at }, isJudged: true });
    const truth = (): boolean | Unknown => {
      const value = compute();
      if (typeof value !== "boolean") this.doubts.add(value.cause);
      return value;
    };
    const test = (): void => {
      const value = truth();
      if (value === false) frame.ending = "raised";
      else if (value !== true) frame.note({ kind: "doubt", cause: value.cause });
    };
    this.#stepper = stepper;
    this.#truth = truth;
    this.#offer = { tasks: [frame.newTask(test)], data: NO_DATA };
    this.#readsTheWorld = readsTheWorld(condition);
    this.#asked = asked;
  }

  /** Those of the set in which it holds, or with `mayDo`, in which it may. */
  within(search: SetSearch, set: Node, mayDo: boolean): Node {
    const stepper = this.#stepper;
    const holdingIn = (condition: Expression, among: Node): Node => {
      const test = new ConditionTest(stepper, { ...this.#asked, condition });
      const found = passing(search, stepper.runner.slots, among, (here) =>
        mayDo ? test.at(here) !== "no" : test.at(here) === "yes",
      );
      for (const cause of test.doubts) this.doubts.add(cause);
      return found;
    };
    return holding(search, { holdingIn, readsTheWorld }, this.#asked.condition, set);
  }

  at(here: Int32Array): Truth {
    if (this.#readsTheWorld) {
      const ways = this.#stepper.ways(here, this.#offer).filter(({ ending }) => ending === "done");
      return ways.some(isFree) ? "yes" : ways.length > 0 ? "maybe" : "no";
    }
    this.#stepper.packing.load(here);
    const value = this.#truth();
    return value === true ? "yes" : value === false ? "no" : "maybe";
  }

  /** The move that makes it hold, or that may. */
  moveAt(here: Int32Array): Move {
    const ways = this.#stepper.ways(here, this.#offer).filter(({ ending }) => ending === "done");
    return { offer: this.#offer, picks: picksOf((ways.find(isFree) ?? ways[0])?.choices ?? []) };
  }
}
