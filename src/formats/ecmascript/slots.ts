import type { Expression, Statement } from "../../model/code/tree.ts";
import type { Value, ValueKind } from "../../model/values.ts";
import {
  choice,
  constant,
  expressionOf,
  isComputed,
  isStorable,
  kindOfTerm,
  literal,
  type Meaning,
  operation,
  type Term,
  throws,
  unknown,
} from "./meaning.ts";

/** The rounds after which all that is still changing is given up. Each link of `a = b; b = c; …` can take one. */
const MOST_ROUNDS = 24;

/**
 * A variable, or a field of an event, and what is known of all that it ever holds. It keeps values of one kind, the
 * first that it is given, and our null for `null` and `undefined`. Any other value is stored as opaque.
 */
export class Slot {
  readonly leaf: Extract<Expression, { op: "name" }>;
  kind?: ValueKind;
  /** Why nothing is ever known of it. */
  distrust?: string;
  /** Those that it is given as constants. */
  readonly constants = new Set<Value>();
  #isGivenOthers = false;
  /** What our null stands for in it. */
  readonly #absent = new Set<null | undefined>();
  /** What the code tests it for. */
  readonly #tested = new Set<null | undefined>();
  /** Why it is at times opaque. */
  #looseBy?: string;
  readonly #isInput: boolean;
  /** It can hold a value of the world's. */
  isOpen: boolean;

  /** The world sets one that is an input. Its kind is then the first that the code expects of it. */
  constructor(names: string[], isInput = false) {
    this.leaf = { op: "name", names };
    this.#isInput = isInput;
    this.isOpen = isInput;
  }

  /** Grows with all that is learned, so that `settle` can tell when it has learned all. */
  get progress(): number {
    const known = [this.kind, this.distrust, this.#looseBy, this.isOpen, this.#isGivenOthers].filter(Boolean);
    return known.length + this.#absent.size + this.#tested.size + this.constants.size;
  }

  get mayBeAbsent(): boolean {
    return this.#absent.size > 0;
  }

  get isLoose(): boolean {
    return this.#looseBy !== undefined;
  }

  /** Whether its constants are all that it ever holds, but for null. */
  get holdsOnlyConstants(): boolean {
    return !(this.#isGivenOthers || this.isOpen || this.isLoose || this.distrust);
  }

  read(leaf: Expression = this.leaf): Meaning {
    if (this.distrust) return unknown(this.distrust);
    const sort = this.kind ?? (this.isOpen ? "open" : undefined);
    const { isLoose } = this;
    const absent: Term = this.#absent.size > 1 ? { sort: "nullish" } : constant([...this.#absent][0]);
    // Until a round has seen what it is given, what is read from it must teach other slots nothing.
    if (!sort && !isLoose) return this.#absent.size > 0 ? absent : throws("it is never set");
    const present: Term = sort ? { sort, expression: leaf, isLoose, slot: this } : unknown(this.#looseBy ?? "");
    return this.#absent.size > 0 ? choice(operation("==", leaf, literal(null)), absent, present) : present;
  }

  /** Notes that it is given this term, and returns the value to store. */
  admit(term: Term): Expression {
    if (this.distrust) return { op: "opaque", cause: this.distrust };
    if (term.sort === "unknown") return this.#loosen(term.cause);
    if (term.sort === "nullish") this.#absent.add(null).add(undefined);
    else if (term.sort === "constant" && (term.value === null || term.value === undefined))
      this.#absent.add(term.value);
    else return this.#admitValue(term);
    return literal(null);
  }

  #admitValue(term: Exclude<Term, { sort: "unknown" | "nullish" }>): Expression {
    const name = `\`${this.leaf.names.join(".")}\``;
    if (term.sort === "constant" && !isStorable(term.value))
      return this.#loosen(`${name} is given NaN, an infinity or a broken text. Give it a plain value`);
    if (isComputed(term) && term.isLoose) this.#looseBy ??= `${name} is given a value that is not known`;
    if (term.sort === "constant") this.constants.add(term.value as Value);
    else this.#isGivenOthers = true;
    if (isComputed(term) && term.slot) this.passTestsTo(term.slot);
    this.kind ??= kindOfTerm(term);
    if (isComputed(term) && term.slot?.isOpen) {
      this.isOpen = true;
      if (this.kind) term.slot.expect(this.kind);
    }
    if (term.sort !== "open" && kindOfTerm(term) !== this.kind)
      return this.#loosen(`${name} is given values of more than one kind. Keep to numbers, to texts or to booleans`);
    return expressionOf(term);
  }

  #loosen(cause: string): Expression {
    this.#looseBy ??= cause;
    return { op: "opaque", cause };
  }

  /** The statements that set it. Where the value throws, they fail. */
  assign(meaning: Meaning): Statement[] {
    return statementsFor(meaning, (term) => [{ op: "assign", target: this.leaf, value: this.admit(term) }]);
  }

  /** The code uses it as a value of this kind. */
  expect(kind: ValueKind): void {
    if (!this.isOpen) return;
    this.kind ??= kind;
    if (kind !== this.kind)
      this.distrust ??= `\`${this.leaf.names.join(".")}\` comes from outside, and is used as more than one kind of value. Keep to one`;
  }

  /** An input may lack what the code tests it for. */
  testFor(absent: null | undefined): void {
    this.#tested.add(absent);
    if (this.#isInput) this.#absent.add(absent);
  }

  /** It is given what `source` holds, and so an input behind that may lack what this one is tested for. */
  passTestsTo(source: Pick<Slot, "testFor" | "mayBeAbsent">): void {
    if (source.mayBeAbsent) return;
    const onlyNull = this.#absent.has(null) && !this.#absent.has(undefined);
    for (const absent of this.#tested) source.testFor(onlyNull ? null : absent);
  }

  /** It is read where the value may be that of `source`. Each must be ready for what the other lets the world give. */
  standFor(source: Slot): void {
    if (this.kind) source.expect(this.kind);
    if (source.kind) this.expect(source.kind);
    this.distrust ??= source.distrust;
    this.#looseBy ??= source.#looseBy;
    for (const absent of source.#absent) this.#absent.add(absent);
    for (const absent of this.#absent) source.#absent.add(absent);
  }
}

/** Does something with each value that it can give, and fails where it throws. */
export function statementsFor(meaning: Meaning, use: (term: Term) => Statement[]): Statement[] {
  if (meaning.sort === "throws") return [{ op: "fail", message: meaning.message }];
  if (meaning.sort !== "choice") return use(meaning);
  return branch(meaning.test, statementsFor(meaning.yes, use), statementsFor(meaning.no, use));
}

export function branch(condition: Expression | boolean, then: Statement[], otherwise: Statement[] = []): Statement[] {
  if (typeof condition === "boolean") return condition ? then : otherwise;
  return then.length + otherwise.length > 0 ? [{ op: "if", condition, then, otherwise }] : [];
}

/**
 * What a slot holds decides how code reads it, and the code decides what it holds. So all of a machine's code is
 * translated until a round learns nothing new, and only that round's result is right.
 */
export function settle<Result>(
  slots: () => Iterable<Pick<Slot, "progress" | "distrust">>,
  translateAll: () => Result,
): Result {
  const progress = (): number => [...slots()].reduce((sum, slot) => sum + 1 + slot.progress, 0);
  for (let round = 1; ; round++) {
    const before = progress();
    const result = translateAll();
    if (progress() === before) return result;
    if (round < MOST_ROUNDS) continue;
    for (const slot of slots()) slot.distrust ??= "the variables depend on each other in too long a chain";
  }
}
