import type { TypeDefinition, Variable } from "../model/bundle.ts";
import type { Scope } from "../model/code/bind.ts";
import { printExpression } from "../model/code/print.ts";
import { STARTED, statementsIn } from "../model/code/tree.ts";
import { closure, required, withAncestors } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import type { Machine } from "../model/machine.ts";
import { follow, type Way, wayOf } from "../model/same-as.ts";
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
  parent: SystemPart | undefined = undefined;
  /** How many parts are above it. */
  depth = 0;
  readonly children = new Map<string, SystemPart>();
  /** What `started()` reads. */
  readonly started: VariableHolder = { part: this, name: STARTED.name, variable: STARTED };
  /** It runs without the parts below it, so whatever its code says of those is opaque. */
  readonly #isAlone: boolean;
  readonly #fields = new Map<string, Holder>();
  /** In the top part: by their ways from here, the variables of parts outside that have a name inside. */
  readonly #outside = new Map<string, VariableHolder>();
  #setsShared?: boolean;
  #holders?: Map<string, VariableHolder>;
  #named?: Map<string, VariableHolder>;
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
    const shared =
      this.children.size > 0 || this.type.variables?.some(({ same_as }) => same_as)
        ? undefined
        : leafCode[this.#isAlone ? "alone" : "inSystem"];
    this.#code = shared?.get(behavior) ?? new RunningCode(this.#isAlone ? { machine: this.machine } : this, behavior);
    shared?.set(behavior, this.#code);
    return this.#code;
  }

  /** Those that it holds itself. */
  get variables(): ReadonlyMap<string, VariableHolder> {
    this.#variables ??= new Map(
      [...this.named].filter(([name, holder]) => holder.part === this && holder.name === name),
    );
    return this.#variables;
  }

  /** By each of its variables' names, the one that holds the value. */
  get named(): ReadonlyMap<string, VariableHolder> {
    this.#named ??= new Map(
      Array.from(this.#declared(), ([name, holder]) => {
        const { same_as } = holder.variable;
        return [name, same_as ? this.#holderAt(wayOf(same_as), holder) : holder];
      }),
    );
    return this.#named;
  }

  #declared(): ReadonlyMap<string, VariableHolder> {
    if (this.#holders) return this.#holders;
    const given = new Map<string, Value>(this.values);
    const holderOf = (variable: Variable): VariableHolder => {
      const { name } = variable;
      return { part: this, name, variable: given.has(name) ? { ...variable, initial: given.get(name) } : variable };
    };
    this.#holders = new Map(this.type.variables?.map((variable) => [variable.name, holderOf(variable)]));
    return this.#holders;
  }

  /** `own` stands in for a variable outside the system, which the world then sets, unless code inside does. */
  #holderAt(way: Way, own: VariableHolder): VariableHolder {
    const { owner } = follow<SystemPart>(this, way);
    if (owner) return required(owner.#declared(), way.name);
    const above = [...withAncestors<SystemPart>([this])];
    const top = above.at(-1) as SystemPart;
    const key = JSON.stringify({ ...way, ups: way.ups - above.length });
    top.#setsShared ??= mayAssignSharedVariable(top);
    const external = { ...own, variable: { ...own.variable, external: true, opaque: undefined } };
    if (!top.#outside.has(key)) top.#outside.set(key, top.#setsShared ? own : external);
    return required(top.#outside, key);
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
    return variable === STARTED ? this.below(part).started : required(this.below(part).named, variable.name);
  }
}

/** Whether some statement in the part or below it sets a variable that has the name of one with `same_as`. */
function mayAssignSharedVariable(top: SystemPart): boolean {
  const parts = [...closure([top], ({ children }) => children.values())];
  const names = parts.flatMap(
    ({ type }) => type.variables?.flatMap(({ name, same_as }) => (same_as ? name : [])) ?? [],
  );
  const endings = [...new Set(names)].map((name) => `.${name}`);
  return parts
    .flatMap((part) => (hasCode(part) ? [...part.machine.statements.values()] : []))
    .flatMap(({ tree }) => statementsIn(tree))
    .some((each) => each.op === "assign" && endings.some((end) => `.${printExpression(each.target)}`.endsWith(end)));
}

/** Each variable for which one of these parts has a name. */
export function variablesNamedIn(parts: readonly SystemPart[]): VariableHolder[] {
  return [...new Set(parts.flatMap((part) => [...part.named.values()]))];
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
