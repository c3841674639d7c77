import type { Operation } from "../../../../model/code/tree.ts";
import { quote } from "../../../../model/diagnostic.ts";
import { beside, type Instance, newInstance, type Written, withOwners, writtenIn } from "../instance.ts";
import { lineageOf, type Model } from "../model.ts";
import type { Purpose } from "../names/names.ts";
import { type Element, is, type Syntax, textOf } from "../syntax/element.ts";
import { isData, isEnumValue } from "./shapes.ts";
import { apply, constantOf, inUnit, literal, type Term } from "./terms.ts";
import { unitOf } from "./units.ts";

/** Gives the value of an attribute, or a text that says why it has none. */
export type ReadAttribute = (instance: Instance, translator: Translator) => Term | string;

/** How deep the translations are nested. One of an attribute's formula can start inside another. */
export interface Depth {
  levels: number;
}

/** A piece of an expression that cannot be read. */
export interface Unread {
  syntax: Syntax;
  cause: string;
}

const SAME_SIGNS = new Set(["+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "and", "or", "not", "if"]);
const OTHER_SIGNS: Record<string, Operation["op"] | undefined> = {
  "&": "and",
  "|": "or",
  "===": "==",
  "!==": "!=",
  xor: "!=",
};
const ARITIES = new Map(Object.entries({ abs: 1, floor: 1, sqrt: 1, min: 2, max: 2 }));
const QUANTIFIERS = new Map<string, "and" | "or">([
  ["forAll", "and"],
  ["exists", "or"],
]);
const AS_VALUE: Purpose = { use: "call", fits: ({ kind }) => kind !== "state" && kind !== "transition" };
const MOST_POWER = 8;
/** Formulas and calculations are written out where they are used, which could double the size at each level. */
const MOST_NODES = 2000;
const MOST_LEVELS = 300;

/** Turns one expression of SysML into ours. What cannot be read is opaque, and is listed in `unread`. */
export class Translator {
  readonly unread: Unread[] = [];
  readonly #model: Model;
  readonly #readAttribute: ReadAttribute;
  /** The arguments of the calls that are being written out, by parameter. */
  readonly #arguments = new Map<Instance, Term>();
  #nodes = 0;
  readonly #depth: Depth;

  constructor(model: Model, readAttribute: ReadAttribute, depth: Depth) {
    this.#depth = depth;
    this.#model = model;
    this.#readAttribute = readAttribute;
  }

  term(written: Written): Term {
    const isTooLarge = ++this.#nodes > MOST_NODES || this.#depth.levels > MOST_LEVELS;
    this.#depth.levels++;
    const term = isTooLarge ? "it is too large, or defined by itself" : this.#translate(written);
    this.#depth.levels--;
    return this.orOpaque(term, written.syntax);
  }

  orOpaque(term: Term | string, syntax: Syntax): Term {
    if (typeof term !== "string") return term;
    const cause = `${quote(textOf(syntax))} cannot be worked out, since ${term}`;
    this.unread.push({ syntax, cause });
    return { tree: { op: "opaque", cause } };
  }

  /** The value of an attribute, a calculation or a constraint. */
  valueOf(instance: Instance): Term | string {
    const { element } = instance;
    const given = this.#arguments.get(instance);
    if (given) return given;
    if (element.kind === "unknown") return "nothing has that name";
    if (element.kind === "library") return element.name === "pi" ? literal(Math.PI) : "it is part of the library";
    if (element.kind === "calc" || element.kind === "constraint") return this.#resultOf(instance);
    if (!isData(element) || element.isDefinition) return "it is no attribute";
    if (isEnumValue(element) && !element.value) return literal(element.name ?? "");
    return this.#readAttribute(instance, this);
  }

  #translate(written: Written): Term | string {
    const { syntax } = written;
    const inner = (operand: Syntax): Term => this.term(beside(written, operand));
    switch (syntax.op) {
      case "literal":
        return syntax.value === Number.POSITIVE_INFINITY ? "it is infinite" : literal(syntax.value);
      case "quantity": {
        const term = inner(syntax.of);
        return term.unit
          ? inUnit(term, unitOf(syntax.unit))
          : { tree: term.tree, kind: term.kind, unit: unitOf(syntax.unit) };
      }
      case "call":
        return this.#call(written, syntax);
      case "each":
        return this.#quantify(written, syntax);
      case "operation":
        return this.#operation(syntax, inner);
      default: {
        const [only, other] = this.#locate(written) ?? [];
        return only && !other ? this.valueOf(only) : "it is no single value";
      }
    }
  }

  #locate(written: Written): Instance[] | undefined {
    return this.#model.instances.locate(written, AS_VALUE);
  }

  #operation({ sign, operands }: Syntax & { op: "operation" }, inner: (operand: Syntax) => Term): Term | string {
    const op = SAME_SIGNS.has(sign) ? (sign as Operation["op"]) : OTHER_SIGNS[sign];
    if (!op && !["implies", "**", "^", "??"].includes(sign))
      return sign === "," || sign === ".." ? "it is a list" : `\`${sign}\` is not read`;
    const terms = operands.map(inner);
    const [left, right] = terms as [Term, Term | undefined];
    if (!right) return sign === "+" ? left : apply(sign === "-" ? "negate" : "not", terms);
    if (op) return apply(op, terms);
    const first = apply(sign === "??" ? "==" : "not", sign === "??" ? [left, literal(null)] : [left]);
    if (sign === "**" || sign === "^") return power(left, right);
    if (typeof first === "string") return first;
    return sign === "??" ? apply("if", [first, right, left]) : apply("or", [first, right]);
  }

  #call(written: Written, { callee, given }: Syntax & { op: "call" }): Term | string {
    const { names, instances, inheritance } = this.#model;
    const isCallable = ({ kind }: Element): boolean => kind === "calc" || kind === "constraint";
    const named = instances.use(
      names.resolve(callee, written.scope, { use: "call", fits: isCallable, isOptional: true }),
    );
    const inner = (syntax: Syntax): Term => this.term(beside(written, syntax));
    if (!isCallable(named)) {
      const { kind, name = "" } = named;
      if (kind === "library" && name === "sum" && given[0]) return this.#sum(beside(written, given[0].value));
      if (kind !== "library" || ARITIES.get(name) !== given.length)
        return `${quote(name)} is not a function that is known`;
      return apply(
        name as Operation["op"],
        given.map(({ value }) => inner(value)),
      );
    }
    // The part that makes the call may have redefined what its text names.
    const [usage] = (!named.isDefinition && instances.locate(beside(written, callee))) || [];
    const called = usage?.element ?? named;
    const call = newInstance(called, usage?.owner ?? written.instance);
    const parameters = inheritance
      .featuresOf(called)
      .filter(({ direction }) => direction === "in" || direction === "inout");
    for (const [index, { name, value }] of given.entries()) {
      const parameter = name === undefined ? parameters[index] : parameters.find((each) => each.name === name);
      if (!parameter) return `${quote(called.name ?? "")} has no such parameter`;
      const instance = instances.child(call, parameter);
      const object = this.#locate(beside(written, value))?.find((each) => instances.isWhole(each));
      if (object) instances.bind(instance, object);
      else this.#arguments.set(instance, inner(value));
    }
    return this.#resultOf(call);
  }

  /** `forAll` and `exists` over parts, or over an attribute of each. */
  #quantify(written: Written, { of, name, body }: Syntax & { op: "each" }): Term | string {
    const { instances } = this.#model;
    const op = QUANTIFIERS.get(name);
    const parameter = body.members.find(({ direction }) => direction === "in");
    const all = this.#locate(beside(written, of));
    if (!op || !parameter) return `${quote(`->${name}`)} is not read`;
    if (!all?.every((each) => this.#isOne(each))) return "it is a list";
    if (all.length > MOST_LEVELS) return "it is too large";
    body.owner = written.scope;
    const terms = all.map((each) => {
      const call = newInstance(body, written.instance);
      const value = instances.isWhole(each) ? undefined : this.valueOf(each);
      if (typeof value === "string") return value;
      if (value) this.#arguments.set(instances.child(call, parameter), value);
      else instances.bind(instances.child(call, parameter), each);
      return this.#resultOf(call);
    });
    return fold(op, terms, literal(op === "and"));
  }

  /** Whether it is just one thing, and does not stand for all of a list. */
  #isOne(instance: Instance): boolean {
    const isSingle = (each: Instance): boolean =>
      each.index !== undefined || lineageOf(this.#model, each).every(({ multiplicity }) => !multiplicity);
    return withOwners(instance).every(isSingle);
  }

  #sum(written: Written): Term | string {
    const { syntax } = written;
    const items = syntax.op === "operation" && syntax.sign === "," ? syntax.operands : [syntax];
    const terms = items.flatMap((item) => {
      const located = this.#locate(beside(written, item));
      return located?.map((each) => this.valueOf(each)) ?? this.term(beside(written, item));
    });
    if (terms.length > MOST_LEVELS) return "it is too large";
    return fold("+", terms, literal(0));
  }

  #resultOf(instance: Instance): Term | string {
    const { instances } = this.#model;
    const lineage = lineageOf(this.#model, instance);
    const [returned] = instances.children(instance, ({ role }) => role === "return");
    const value = returned && instances.valueOf(returned);
    const scope = lineage.find((each) => each.details.result || each === value?.scope);
    const written = scope?.details.result ? writtenIn(instance, scope.details.result, scope) : value;
    const hasSteps = lineage.some(({ members }) =>
      members.some(({ kind }) => ["assign", "loop", "if", "action"].includes(kind)),
    );
    if (!written || hasSteps) return hasSteps ? "its calculation has steps" : "it has no formula";
    const term = this.term(written);
    return is(instance.element, "not") ? apply("not", [term]) : term;
  }
}

function fold(op: Operation["op"], [first, ...others]: readonly (Term | string)[], ofNone: Term): Term | string {
  return others.reduce(
    (all, term) => (typeof all === "string" ? all : typeof term === "string" ? term : apply(op, [all, term])),
    first ?? ofNone,
  );
}

function power(base: Term, exponent: Term): Term | string {
  const count = constantOf(exponent);
  const value = constantOf(base);
  if (typeof count === "number" && typeof value === "number" && !base.unit && Number.isFinite(value ** count))
    return literal(value ** count);
  if (typeof count !== "number" || !Number.isInteger(count) || count < 1 || count > MOST_POWER)
    return "only small whole powers are read";
  const times = (result: Term | string): Term | string =>
    typeof result === "string" ? result : apply("*", [result, base]);
  return Array.from({ length: count - 1 }).reduce(times, base);
}
