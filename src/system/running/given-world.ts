import type { Value } from "../../model/values.ts";
import type { Cause } from "../causes.ts";
import { wholeCone } from "../cones/cone.ts";
import { Pools } from "../cones/pools.ts";
import { usualValue } from "../cones/samples.ts";
import type { System } from "../system.ts";
import type { Holder, SystemPart, VariableHolder } from "../system-part.ts";
import { askedAs, firstAskedAs, type GuardQuestion, type ValueQuestion, type World } from "./world.ts";

/** What one step of a user's run says, with its names turned into links. */
export interface Given {
  guards: Map<SystemPart, Map<string, boolean>>;
  data: Map<string, Value>;
  set: Map<Holder, Value>;
}

export const NOTHING_GIVEN: Given = { guards: new Map(), data: new Map(), set: new Map() };

/** The world as a user's run has it. What a step does not say has its usual value. */
export class GivenWorld implements World {
  /** Of the present step: the opaque choices and the fields that it has left open, and the given guards that it has not used. */
  assumed: Cause[] = [];
  readonly missing = new Map<string, Value>();
  readonly unused = new Map<SystemPart, Set<string>>();
  readonly #system: System;
  readonly #externals = new Map<Holder, Value>();
  #given = NOTHING_GIVEN;
  #answersLeft = 0;
  #pools?: Pools;

  constructor(system: System) {
    this.#system = system;
  }

  begin(given: Given): this {
    this.#given = given;
    this.assumed = [];
    this.missing.clear();
    this.unused.clear();
    this.#answersLeft = 0;
    for (const [holder, value] of given.set) this.#externals.set(holder, value);
    for (const [part, values] of given.guards) {
      this.unused.set(part, new Set(values.keys()));
      for (const name of values.keys()) if (firstAskedAs(name) !== name) this.#answersLeft++;
    }
    return this;
  }

  holds(question: GuardQuestion): boolean {
    const { part, name, repeats, assumed, cause } = question;
    const given = this.#guard(part, askedAs(question)) ?? (repeats === 0 ? this.#guard(part, name) : undefined);
    if (given !== undefined && repeats > 0) this.#answersLeft--;
    if (given === undefined && repeats === 0 && cause) this.assumed.push(cause);
    return given ?? assumed;
  }

  valueOf(question: ValueQuestion): Value {
    const { holder } = question;
    const given = holder.variable ? this.#externals.get(holder) : this.#given.data.get(holder.name);
    if (given !== undefined) return given;
    const value = this.usualValue(question);
    if (!holder.variable && value !== null) this.missing.set(holder.name, value);
    return value;
  }

  usualValue(question: ValueQuestion): Value {
    return usualValue(question, () => (this.#pools ??= new Pools(this.#system, wholeCone(this.#system))));
  }

  /** An agent's context is not in its file. So its guard is taken as any other, until a run sets what that reads. */
  overrule(part: SystemPart, guard: string, reads: readonly VariableHolder[]): boolean | undefined {
    return this.#guard(part, guard) ?? (reads.some((holder) => this.#externals.has(holder)) ? undefined : true);
  }

  mayRelent(): boolean {
    return this.#answersLeft > 0;
  }

  #guard(part: SystemPart, name: string): boolean | undefined {
    this.unused.get(part)?.delete(name);
    return this.#given.guards.get(part)?.get(name);
  }
}
