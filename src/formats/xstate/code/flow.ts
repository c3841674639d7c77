import type { Expression, Statement } from "../../../model/code/tree.ts";
import { and, fits, not, type Test, truthValue } from "../../ecmascript/meaning.ts";
import { branch } from "../../ecmascript/slots.ts";
import type { Holder } from "./holder.ts";
import { type End, pick, TooLarge, type Value } from "./values.ts";

/** What reading one guard or action may cost. */
const MOST_STEPS = 20_000;
const DEEPEST_BRANCH = 40;

/** What is left for all of a machine's code. */
export interface Budget {
  steps: number;
}

/** One guard or action while it is being read: the tests that hold at this point, and what it has done so far. */
export class Flow {
  /** XState asks a guard to be pure, so what it hands to other code is taken to stay as it is. */
  readonly isOfGuard: boolean;
  /** Inside code that may run any number of times, why that is not known. No test is trusted there. */
  looseBy?: string;
  /** Inside code that runs only after the step. What it sends is an input like any other. */
  isLater = false;
  /** It calls `send` on what may be another actor. */
  callsSend = false;
  /** Those whose objects code that we cannot read may have changed, each with the cause. */
  readonly exposed = new Map<Holder, string>();
  readonly #budget: Budget;
  #steps = 0;
  #statements: Statement[] = [];
  readonly #way: Test[] = [];

  constructor(isOfGuard: boolean, budget: Budget) {
    this.#budget = budget;
    this.isOfGuard = isOfGuard;
  }

  spend(steps = 1): void {
    this.#steps += steps;
    this.#budget.steps -= steps;
    if (this.#steps > MOST_STEPS || this.#budget.steps < 0 || this.#way.length > DEEPEST_BRANCH) throw new TooLarge();
  }

  add(...statements: Statement[]): void {
    this.spend(statements.length);
    this.#statements.push(...statements);
  }

  /** What `run` gives, and the statements that it adds, which are left to the caller. */
  apart<Result>(run: () => Result): [Result, Statement[]] {
    const outer = this.#statements;
    const own: Statement[] = [];
    this.#statements = own;
    const result = run();
    this.#statements = outer;
    return [result, own];
  }

  /** What must hold for the code to get to this point. */
  get way(): Test {
    return and(...this.#way);
  }

  /** `test ? yes() : no()`, with the effects of each under its test. */
  choose(given: Test, yes: () => Value, no: () => Value): Value {
    const test = this.looseBy === undefined ? this.#decided(given) : ({ op: "opaque", cause: this.looseBy } as const);
    if (typeof test === "boolean") return test ? yes() : no();
    if (!fits(truthValue(test))) throw new TooLarge();
    const [ifSo, then] = this.#under(test, yes);
    const [ifNot, otherwise] = this.#under(not(test), no);
    if (this.looseBy !== undefined) this.add(...then, ...otherwise);
    else this.add(...(then.length > 0 ? branch(test, then, otherwise) : branch(not(test), otherwise)));
    return pick(test, ifSo, ifNot);
  }

  /** Goes on from each value that it can have. An exception stays one. */
  each(value: Value, next: (end: End) => Value): Value {
    this.spend();
    if (value.sort !== "choice") return value.sort === "throws" ? value : next(value);
    return this.choose(
      value.test,
      () => this.each(value.yes, next),
      () => this.each(value.no, next),
    );
  }

  /** For code that may run any number of times, or not at all. */
  loosely(cause: string, run: () => void, isLater = false): void {
    const { looseBy, isLater: wasLater } = this;
    this.looseBy ??= cause;
    this.isLater ||= isLater;
    run();
    this.looseBy = looseBy;
    this.isLater = wasLater;
  }

  #under(test: Test, run: () => Value): [Value, Statement[]] {
    this.#way.push(test);
    const result = this.apart(run);
    this.#way.pop();
    return result;
  }

  /** Code that has tested for null does not test again at each read. */
  #decided(test: Test): Test {
    if (typeof test === "boolean") return test;
    const facts = this.#way.flatMap(factsIn);
    if (facts.some((fact) => isSame(fact, test))) return true;
    return facts.some((fact) => isSame(fact, not(test) as Expression)) ? false : test;
  }
}

function factsIn(test: Test): Expression[] {
  if (typeof test === "boolean") return [];
  if (test.op === "and") return test.operands.flatMap(factsIn);
  const [inner] = test.op === "not" ? test.operands : [];
  return inner?.op === "or" ? inner.operands.map(not).flatMap(factsIn) : [test];
}

/** Names count by their nodes, since two snapshots of a variable can differ. */
function isSame(one: Expression, other: Expression): boolean {
  if (one.op === "literal" && other.op === "literal") return one.value === other.value;
  if (!("operands" in one && "operands" in other)) return one === other && one.op !== "opaque";
  return (
    one.op === other.op &&
    one.operands.length === other.operands.length &&
    one.operands.every((operand, index) => isSame(operand, other.operands[index] as Expression))
  );
}
