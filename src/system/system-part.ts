import type { TypeDefinition, Variable } from "../model/bundle.ts";
import type { Scope } from "../model/code/bind.ts";
import { STARTED } from "../model/code/tree.ts";
import { required } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import type { Machine } from "../model/machine.ts";
import type { Value } from "../model/values.ts";
import type { PartOutline } from "../records/outline.ts";
import type { ChartState } from "../statechart/chart.ts";
import { isInnermost } from "../statechart/configuration.ts";
import { type Behavior, behaviorOf } from "./behavior.ts";
import { RunningCode } from "./running-code.ts";

/** One part's variable, or a field of the events that it gets. */
export interface Holder {
  part: SystemPart;
  name: string;
  /** Absent for a field. Its `initial` is the part's own. */
  variable?: Variable;
}

export type VariableHolder = Required<Holder>;

/** A part as it is in any system. */
export type PartSource = Pick<PartOutline, "id" | "name" | "values"> & { type: TypeDefinition };

/** Parts that have none below them share their type's code. */
const leafCode = { alone: new WeakMap<Behavior, RunningCode>(), inSystem: new WeakMap<Behavior, RunningCode>() };

export class SystemPart implements Scope {
  readonly id: string;
  readonly name: string;
  readonly type: TypeDefinition;
  readonly values: PartOutline["values"];
  /** Its place among the system's parts. Each comes before those below it. */
  readonly order: number;
  /** From the system's top part, whose own is empty. */
  path = "";
  readonly children = new Map<string, SystemPart>();
  /** What `started()` reads. */
  readonly started: VariableHolder = { part: this, name: STARTED.name, variable: STARTED };
  /** It runs without the parts below it, so whatever its code says of those is opaque. */
  readonly #isAlone: boolean;
  readonly #fields = new Map<string, Holder>();
  #variables?: Map<string, VariableHolder>;
  #code?: RunningCode;

  constructor({ id, name, type, values }: PartSource, order: number, isAlone = false) {
    this.id = id;
    this.name = name;
    this.type = type;
    this.values = values;
    this.order = order;
    this.#isAlone = isAlone;
  }

  get machine(): Machine {
    return behaviorOf(this).machine;
  }

  get code(): RunningCode {
    if (this.#code) return this.#code;
    const behavior = behaviorOf(this);
    const shared = this.children.size > 0 ? undefined : leafCode[this.#isAlone ? "alone" : "inSystem"];
    this.#code = shared?.get(behavior) ?? new RunningCode(this.#isAlone ? { machine: this.machine } : this, behavior);
    shared?.set(behavior, this.#code);
    return this.#code;
  }

  get variables(): ReadonlyMap<string, VariableHolder> {
    if (this.#variables) return this.#variables;
    const given = new Map<string, Value>(this.values);
    const holderOf = (variable: Variable): VariableHolder => {
      const { name } = variable;
      return { part: this, name, variable: given.has(name) ? { ...variable, initial: given.get(name) } : variable };
    };
    this.#variables = new Map(this.type.variables?.map((variable) => [variable.name, holderOf(variable)]));
    return this.#variables;
  }

  field(name: string): Holder {
    if (!this.#fields.has(name)) this.#fields.set(name, { part: this, name });
    return required(this.#fields, name);
  }

  /** The fields that have been asked for. */
  fieldsRead(): Holder[] {
    return [...this.#fields.values()];
  }

  /** The part that a bound leaf of this one's code names. */
  below(path: readonly string[]): SystemPart {
    return path.reduce<SystemPart>((above, name) => required(above.children, name), this);
  }

  holderOf({ part, variable }: { part: readonly string[]; variable: Variable }): VariableHolder {
    return variable === STARTED ? this.below(part).started : required(this.below(part).variables, variable.name);
  }
}

export function hasMachine({ type }: SystemPart): boolean {
  return type.states.length > 0;
}

/** Told without compiling the type, so that a machine which only changes its state costs nothing. */
export function hasCode({ type }: SystemPart): boolean {
  const { states, actions, guards, transitions, initial_transitions = [] } = type;
  return (
    states.length > 0 &&
    (actions.some(
      (each) =>
        each.do || each.emits?.length || each.raises || each.unknown_sends || (each.code && each.do === undefined),
    ) ||
      guards.some(({ holds_when, unknown_sends }) => (holds_when ?? unknown_sends) !== undefined) ||
      transitions.some(({ unknown_sends }) => unknown_sends !== undefined) ||
      [transitions, initial_transitions].some((list) => list.some((each) => each.if !== undefined)))
  );
}

export function byPartOrder(a: SystemPart, b: SystemPart): number {
  return a.order - b.order;
}

/** A path below the part at `top`, as seen from further up. */
export function pathUnder(top: string, path: string): string {
  return [top, path].filter(Boolean).join(".");
}

/** A variable as steps and answers name it. */
export function keyOf({ part, name }: Holder): string {
  return pathUnder(part.path, name);
}

/** A part as a message names it. */
export function quotePart({ path, name }: SystemPart): string {
  return quote(path || name);
}

const MOST_NAMED = 6;

/** `a, b and c`. A long list ends with the count of the rest. */
export function inWords(texts: readonly string[], last = "and"): string {
  const named =
    texts.length > MOST_NAMED ? [...texts.slice(0, MOST_NAMED - 1), `${texts.length - MOST_NAMED + 1} more`] : texts;
  return named.length > 1 ? `${named.slice(0, -1).join(", ")} ${last} ${named.at(-1)}` : named.join();
}

export function innermostNames(active: readonly ChartState[]): string[] {
  return active.filter(isInnermost).map(({ name }) => name);
}

/** The innermost of these active states, as a message names them. */
export function quoteStates(active: readonly ChartState[]): string {
  return inWords(innermostNames(active).map((name) => quote(name))) || "no state";
}
