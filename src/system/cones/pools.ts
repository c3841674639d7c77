import { isNull, operandKind } from "../../model/code/kinds.ts";
import { type Expression, expressionsOf, isComparison } from "../../model/code/tree.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import { type Bounds, declaredKind, kindOfValue, type Value, type ValueKind } from "../../model/values.ts";
import { fieldsOf, fieldsOfInput, inputOf, takersOf } from "../inputs.ts";
import { calculate } from "../running/operators.ts";
import type { System } from "../system.ts";
import { type Holder, hasCode, type SystemPart } from "../system-part.ts";
import { carriesData, timersOf } from "../timers.ts";
import { messageOf, type Site, sitesIn } from "./code-sites.ts";
import type { Cone } from "./cone.ts";
import { holderAt } from "./failures.ts";

/** Variables, fields and names of `let` whose values are copied into each other, or compared with each other. */
export class Pool {
  readonly holders: Holder[] = [];
  /** All that they are compared with, are set to, or are bounded by. */
  readonly constants = new Set<Value>();
  kind: ValueKind | undefined = undefined;
  /** Two of them are compared with each other. */
  isOrdered = false;
  /** One of them is used in arithmetic, or is compared with the result of some. */
  isCalculated = false;
  /** One of them is given the result of arithmetic. */
  holdsResults = false;
  /** The pool that it has become part of. */
  joined: Pool | undefined = undefined;

  /** Whether all that happens depends only on how its values lie among the constants and among each other. */
  get isExact(): boolean {
    return !this.isCalculated && !(this.isOrdered && this.holdsResults);
  }
}

/** A condition on a part and those below it. */
export interface PartCondition {
  part: SystemPart;
  condition: Expression;
}

/** Where an expression's value can come from. */
interface Sources {
  pools: Pool[];
  constants: Value[];
  isResult: boolean;
}

/** How values flow through a cone's code, and through the question that is asked of it. */
export class Pools {
  /** What the code compares with `null`: the declaration of a field where that can be told, and else the holder. */
  readonly #tested = new Set<Holder | Bounds>();
  /** Every number in the code. */
  readonly numbers = new Set<number>();
  readonly #pools = new Map<Holder | string, Pool>();
  readonly #slots: ReadonlySet<Holder>;
  readonly #system: System;
  #divides = false;

  constructor(system: System, cone: Cone, question?: PartCondition) {
    this.#system = system;
    this.#slots = new Set(cone.variables);
    for (const holder of cone.variables) this.of(holder);
    const conditions = cone.machines
      .filter(hasCode)
      .flatMap((part) => part.code.conditions.map((condition) => ({ part, condition })));
    for (const { part, condition } of question ? [...conditions, question] : conditions)
      this.#expect(this.#sources(part, condition), "boolean");
    for (const site of cone.machines.filter(hasCode).flatMap(sitesIn)) {
      if (cone.runs(site.part, site.statement)) this.#addSite(site, system, cone);
    }
    // All receivers of an input get the same data.
    for (const takers of system.inputs.sends.map(takersOf)) {
      const names = new Set(takers.flatMap((taker) => taker.fieldsRead().filter(cone.holds)).map(({ name }) => name));
      for (const name of names) this.#join(takers.map((taker) => this.of(taker.field(name))));
    }
  }

  of(holder: Holder): Pool {
    const known = this.#pools.has(holder);
    const pool = this.#poolAt(holder);
    if (known) return pool;
    pool.holders.push(holder);
    const { part, name, variable } = holder;
    const declared = variable
      ? [variable]
      : [...part.machine.events.keys()].flatMap((event) => fieldsOf(part, event)?.get(name) ?? []);
    for (const bounds of declared) this.#addBounds(pool, bounds);
    return pool;
  }

  /** Whether the world may give the pool values that nobody has listed. */
  isOpen({ holders }: Pool): boolean {
    return holders.some(({ part, name, variable }) => {
      if (variable) return variable.external && !variable.values;
      const inputs = [...this.#system.inputs.of([part]), ...timersOf(part).filter(carriesData).map(inputOf)];
      return inputs.some(
        (input) =>
          !fieldsOfInput(input) || (fieldsOfInput(input)?.has(name) && !fieldsOfInput(input)?.get(name)?.values),
      );
    });
  }

  /** What can be told of all the numbers that a run comes to. */
  get numbersSeen(): { largest: number; areWhole: boolean } {
    const numbers = [...this.numbers];
    const pools = new Set([...this.#pools.values()].map(rootOf));
    const areWhole =
      !this.#divides &&
      numbers.every(Number.isInteger) &&
      ![...pools].some((pool) => pool.kind === "number" && this.isOpen(pool));
    return { largest: numbers.reduce((largest, each) => Math.max(largest, Math.abs(each)), 0), areWhole };
  }

  /** Equal for two sets of pools of one cone if a search would try the same values with both. */
  signature(holders: readonly Holder[]): string {
    const open = [...new Set(holders.map((holder) => this.of(holder)))].filter((pool) => this.isOpen(pool));
    const describe = (pool: Pool): unknown => [
      pool.holders.map((holder) => [holder.part.order, holder.name, this.#tested.has(holder)].join()).sort(),
      [...pool.constants].sort(),
      [pool.kind, pool.isOrdered, pool.isExact || [...this.numbers]],
    ];
    return JSON.stringify(open.map(describe));
  }

  /** Whether the world may leave it unset: the code tests for that, and no declaration rules it out. */
  isOptional(holder: Holder, bounds: Bounds): boolean {
    if (holder.variable) return bounds.initial === undefined && !bounds.range && this.#tested.has(holder);
    return this.#tested.has(bounds) || this.#tested.has(holder);
  }

  #addTested(part: SystemPart, leaf: Expression): void {
    const holder = holderAt(part, leaf);
    const declared =
      leaf.op === "field" ? leaf.events?.map((event) => fieldsOf(part, event)?.get(leaf.name)) : undefined;
    const isOwn = leaf.op === "field" && leaf.events?.every((event) => !this.#system.inputs.canArrive(part, event));
    for (const tested of isOwn && declared ? declared : [holder]) if (holder) this.#tested.add(tested ?? holder);
  }

  #poolAt(key: Holder | string): Pool {
    let pool = this.#pools.get(key) ?? new Pool();
    while (pool.joined) pool = pool.joined;
    this.#pools.set(key, pool);
    return pool;
  }

  #addBounds(pool: Pool, bounds: Bounds): void {
    pool.kind ??= declaredKind(bounds);
    this.#addConstants(pool, [bounds.initial ?? null, ...(bounds.range ?? []), ...(bounds.values ?? [])]);
  }

  #addConstants(pool: Pool, constants: Iterable<Value>): void {
    for (const constant of constants) {
      if (constant !== null) pool.constants.add(constant);
      if (typeof constant === "number") this.numbers.add(constant);
      pool.kind ??= kindOfValue(constant);
    }
  }

  #join(pools: readonly Pool[]): Pool {
    const [first = new Pool(), ...others] = [...new Set(pools.map(rootOf))].sort(
      (a, b) => b.holders.length - a.holders.length,
    );
    for (const other of others) {
      other.joined = first;
      for (const holder of other.holders) first.holders.push(holder);
      this.#addConstants(first, other.constants);
      first.kind ??= other.kind;
      first.isOrdered ||= other.isOrdered;
      first.isCalculated ||= other.isCalculated;
      first.holdsResults ||= other.holdsResults;
    }
    return first;
  }

  #expect({ pools }: Sources, kind: ValueKind | undefined): void {
    for (const pool of pools) rootOf(pool).kind ??= kind;
  }

  #copy({ pools, constants, isResult }: Sources, target: Pool): void {
    const pool = this.#join([target, ...pools]);
    this.#addConstants(pool, constants);
    pool.holdsResults ||= isResult;
  }

  #addSite({ part, action, statement }: Site, { wiring }: System, cone: Cone): void {
    const sourcesOf = (expression: Expression): Sources => this.#sources(part, expression, action);
    const message = messageOf(part, statement, wiring);
    if (message) {
      for (const [name, value] of message.data.filter(([, each]) => cone.runs(part, each))) {
        const sources = sourcesOf(value);
        for (const field of message.takers.map((taker) => taker.field(name)).filter(cone.holds))
          this.#copy(sources, this.of(field));
      }
    } else if (statement.op === "let")
      this.#copy(sourcesOf(statement.value), this.#poolAt(localKey(part, action, statement.name)));
    else if (statement.op === "assign") {
      const sources = sourcesOf(statement.value);
      const target = holderAt(part, statement.target);
      if (target && cone.holds(target)) this.#copy(sources, this.of(target));
    } else for (const condition of expressionsOf(statement)) this.#expect(sourcesOf(condition), "boolean");
  }

  #sources(part: SystemPart, expression: Expression, action?: FlowNode): Sources {
    const holder = holderAt(part, expression);
    const isConstant = holder?.variable && !holder.variable.external && !this.#slots.has(holder);
    if (holder && !isConstant) return { pools: [this.of(holder)], constants: [], isResult: false };
    if (holder || expression.op === "literal") {
      const constant = expression.op === "literal" ? expression.value : (holder?.variable?.initial ?? null);
      if (typeof constant === "number") this.numbers.add(constant);
      return { pools: [], constants: [constant], isResult: false };
    }
    if (expression.op === "local")
      return { pools: [this.#poolAt(localKey(part, action, expression.name))], constants: [], isResult: false };
    const condition = expression.op === "guard" && part.code.conditionOf(part.code.guardNamed(expression.name));
    if (condition) this.#sources(part, condition);
    if (!("operands" in expression)) return NOTHING;

    const { op } = expression;
    const operands = expression.operands.map((operand) => this.#sources(part, operand, action));
    if (op === "if") {
      const [condition = NOTHING, ...branches] = operands;
      this.#expect(condition, "boolean");
      return either(branches);
    }
    this.#divides ||= op === "/" || op === "sqrt";
    for (const operand of operands) this.#expect(operand, operandKind(expression));
    for (const leaf of expression.operands.some(isNull) ? expression.operands : []) this.#addTested(part, leaf);
    if (isComparison(op) || op === "min" || op === "max") {
      // One that can hold only listed values brings no others to a comparison.
      const listed = expression.operands.map((operand) =>
        isComparison(op) ? holderAt(part, operand)?.variable?.values : undefined,
      );
      this.#compare(
        operands.map((operand, index) => (listed[index] ? { ...NOTHING, constants: listed[index] } : operand)),
      );
    }
    if (isComparison(op) || op === "and" || op === "or" || op === "not" || op === "in" || op === "started")
      return NOTHING;

    const { pools, constants, isResult } = either(operands);
    if (pools.length === 0 && !isResult && operands.every((operand) => operand.constants.length === 1)) {
      const result = calculate(op, constants as number[]);
      if (Number.isFinite(result)) return { pools, constants: [result + 0], isResult };
    }
    if (op === "min" || op === "max") return { pools, constants, isResult };
    for (const pool of pools) rootOf(pool).isCalculated = true;
    return { ...NOTHING, isResult: true };
  }

  #compare(sides: readonly Sources[]): void {
    const pool = this.#join(sides.flatMap(({ pools }) => pools));
    this.#addConstants(
      pool,
      sides.flatMap(({ constants }) => constants),
    );
    pool.isOrdered ||= sides.filter(({ pools }) => pools.length > 0).length > 1;
    pool.isCalculated ||= sides.some(({ isResult }) => isResult);
  }
}

const NOTHING: Sources = { pools: [], constants: [], isResult: false };

function either(sources: readonly Sources[]): Sources {
  return {
    pools: sources.flatMap(({ pools }) => pools),
    constants: sources.flatMap(({ constants }) => constants),
    isResult: sources.some(({ isResult }) => isResult),
  };
}

function rootOf(pool: Pool): Pool {
  return pool.joined ? rootOf(pool.joined) : pool;
}

function localKey({ order }: SystemPart, action: FlowNode | undefined, name: string): string {
  return `${order} ${action?.index} ${name}`;
}
