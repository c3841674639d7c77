import type { AnyNode, BinaryExpression, CallExpression, LogicalExpression, UnaryExpression } from "acorn";
import type { Statement } from "../../model/code/tree.ts";
import {
  byKindOf,
  choice,
  constant,
  fits,
  isComputed,
  type Meaning,
  not,
  onEach,
  type Term,
  type Test,
  truthValue,
  unknown,
  unreadable,
  when,
  whenThrown,
} from "./meaning.ts";
import { binary, isNullish, isTruthy, numeric, power, rounded, toNumber, typeOf } from "./operators.ts";
import { pathOf } from "./parse-script.ts";
import { branch, type Slot, statementsFor } from "./slots.ts";

/** What the names in a piece of code stand for. Where a method gives nothing, that code is opaque. */
export interface Names {
  /** Why what does not fit is not known, and how to mend that. */
  readonly cause: string;
  /** The value of `count`, or of `event.user.age`. `node` is the path as it was written. */
  read(path: string[], node: AnyNode): Meaning | undefined;
  /** The variable that an assignment to this path sets. */
  target?(path: string[]): Slot | undefined;
  /** The result of a call that changes nothing. */
  call?(path: string[], node: CallExpression, translator: Translator): Meaning | undefined;
  /** Whether the code has its own meaning for a name such as `Math` or `undefined`. */
  declares?(name: string): boolean;
  /** The variables that this node, which does not fit, may set. */
  reach(node: AnyNode): Iterable<Slot>;
}

/** The functions of `Math` that fit, with the numbers of arguments that each may have. */
const MATH = new Map<string, { counts: number[]; apply(terms: [Term, Term], cause: string): Meaning }>([
  ["abs", { counts: [1], apply: (terms, cause) => numeric("abs", terms, cause) }],
  ["floor", { counts: [1], apply: (terms, cause) => numeric("floor", terms, cause) }],
  ["ceil", { counts: [1], apply: (terms, cause) => numeric("ceil", terms, cause) }],
  ["min", { counts: [1, 2, 3], apply: (terms, cause) => numeric("min", terms, cause) }],
  ["max", { counts: [1, 2, 3], apply: (terms, cause) => numeric("max", terms, cause) }],
  ["floor", { counts: [1], apply: ([term], cause) => rounded("floor", term, cause) }],
  ["ceil", { counts: [1], apply: ([term], cause) => rounded("ceil", term, cause) }],
  ["trunc", { counts: [1], apply: ([term], cause) => rounded("trunc", term, cause) }],
  ["pow", { counts: [2], apply: ([base, exponent], cause) => power(base, exponent, cause) }],
]);

const GLOBALS = new Map([
  ["undefined", undefined],
  ["NaN", Number.NaN],
  ["Infinity", Number.POSITIVE_INFINITY],
]);

export const THROWS: Statement = { op: "fail", message: "the code throws" };

/** Statements inside each other past this depth are opaque, so that ours stay within their limit. */
const DEEPEST_BLOCK = 12;

/** Turns ECMAScript into our tree. An exception becomes `fail`. Use it inside `settle`. */
export class Translator {
  readonly #names: Names;
  /** What the opaque parts of the expression at hand may set. */
  #reached = new Set<Slot>();

  constructor(names: Names) {
    this.#names = names;
  }

  /** A guard can set nothing, so a variable that its code may set is never known. `holds` is false where it throws. */
  guard(node: AnyNode): { holds: Test; fails: Test } {
    const meaning = this.#truth(node);
    for (const slot of this.#takeReached()) slot.distrust ??= this.#names.cause;
    return { holds: when(meaning, isTruthy), fails: whenThrown(meaning) };
  }

  /** Computes an expression, and hands what it gives to `use`. */
  evaluate(node: AnyNode, use: (meaning: Meaning) => Statement[]): Statement[] {
    const meaning = this.value(node);
    return [...this.forgetReached(), ...use(meaning)];
  }

  /** `if (test) then else otherwise`. Where the test throws, `instead` runs and the test does not hold. */
  choose(test: AnyNode, then: () => Statement[], otherwise: () => Statement[], instead = [THROWS]): Statement[] {
    const meaning = this.#truth(test);
    const before = [...this.forgetReached(), ...branch(whenThrown(meaning), instead)];
    return [...before, ...branch(when(meaning, isTruthy), then(), otherwise())];
  }

  statements(nodes: readonly AnyNode[], depth = 0): Statement[] {
    return nodes.flatMap((node) => (depth > DEEPEST_BLOCK ? this.opaque(node) : this.#statement(node, depth)));
  }

  /** Code that may set all that it can reach, and may throw. */
  opaque(node: AnyNode): Statement[] {
    const meaning = this.#unfit(node);
    return [...this.forgetReached(), ...statementsFor(meaning, () => [])];
  }

  /** The statements that must come before the use of what `value` has given since this was last called. */
  forgetReached(): Statement[] {
    return this.#takeReached().flatMap((slot) => slot.assign(unknown(this.#names.cause)));
  }

  #takeReached(): Slot[] {
    const slots = [...this.#reached];
    this.#reached = new Set();
    return slots;
  }

  #statement(node: AnyNode, depth: number): Statement[] {
    const inner = (each?: AnyNode | null) => (): Statement[] => this.statements(each ? [each] : [], depth + 1);
    switch (node.type) {
      case "EmptyStatement":
        return [];
      case "Program":
      case "BlockStatement":
        return this.statements(node.body, depth);
      case "ExpressionStatement":
        return this.#statement(node.expression, depth);
      case "SequenceExpression":
        return this.statements(node.expressions, depth);
      case "IfStatement":
        return this.choose(node.test, inner(node.consequent), inner(node.alternate));
      case "ThrowStatement":
        return this.evaluate(node.argument, () => [THROWS]);
      case "UpdateExpression": {
        const number = onEach(this.value(node.argument), (term) => toNumber(term, this.#names.cause));
        return this.#assign(node, node.argument, this.#binary(node.operator.slice(1), number, constant(1)));
      }
      case "AssignmentExpression": {
        const { operator, left, right } = node;
        if (operator === "=") return this.#assign(node, left, this.value(right));
        return this.#assign(node, left, this.#binary(operator.slice(0, -1), this.value(left), this.value(right)));
      }
      default:
        return /Statement$|Declaration$/.test(node.type)
          ? this.opaque(node)
          : this.evaluate(node, (meaning) => statementsFor(meaning, () => []));
    }
  }

  #assign(whole: AnyNode, target: AnyNode, meaning: Meaning): Statement[] {
    const path = pathOf(target);
    const slot = path && this.#names.target?.(path);
    return slot ? [...this.forgetReached(), ...slot.assign(this.#small(meaning))] : this.opaque(whole);
  }

  /** What an expression gives. The variables that it may set are kept for `forgetReached`. */
  value(node: AnyNode): Meaning {
    return this.#small(this.#fitting(node) ?? this.#unfit(node));
  }

  #small(meaning: Meaning): Meaning {
    if (fits(meaning)) return meaning;
    return whenThrown(meaning) === false ? unknown(this.#names.cause) : unreadable(this.#names.cause);
  }

  #unfit(node: AnyNode): Meaning {
    for (const slot of this.#names.reach(node)) this.#reached.add(slot);
    return unreadable(this.#names.cause);
  }

  #fitting(node: AnyNode): Meaning | undefined {
    const { cause } = this.#names;
    switch (node.type) {
      case "Literal":
        return node.regex || node.bigint ? unknown(cause) : constant(node.value as string | number | boolean | null);
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        return unknown(cause);
      case "TemplateLiteral":
        return node.quasis.reduce<Meaning>((text, { value }, index) => {
          const longer = this.#binary("+", text, constant(value.cooked ?? ""));
          const inserted = node.expressions[index];
          return inserted ? this.#binary("+", longer, this.value(inserted)) : longer;
        }, constant(""));
      case "Identifier":
      case "MemberExpression":
      case "ChainExpression": {
        const path = pathOf(node);
        const isGlobal = node.type === "Identifier" && GLOBALS.has(node.name) && !this.#names.declares?.(node.name);
        return isGlobal ? constant(GLOBALS.get(node.name)) : path && this.#names.read(path, node);
      }
      case "UnaryExpression":
        return this.#unary(node);
      case "BinaryExpression":
        if (node.operator === "in" || node.operator === "instanceof") return undefined;
        return (
          this.#testForUndefined(node) ?? this.#binary(node.operator, this.value(node.left), this.value(node.right))
        );
      case "LogicalExpression":
        return this.#logical(node);
      case "ConditionalExpression": {
        const yes = this.value(node.consequent);
        const no = this.value(node.alternate);
        return onEach(this.#truth(node.test), (test) => choice(isTruthy(test), yes, no));
      }
      case "ArrayExpression":
        return this.unknownAfter(node.elements.filter((element) => element !== null));
      case "ObjectExpression": {
        const values = node.properties.map((each) => (each.type === "Property" && !each.computed ? each.value : each));
        return this.unknownAfter(values);
      }
      case "CallExpression":
        return this.#call(node);
      default:
        return undefined;
    }
  }

  /** A value that is not known, and that throws only if one of these does. */
  unknownAfter(nodes: readonly AnyNode[]): Meaning {
    const result = unknown(this.#names.cause);
    return nodes.reduce<Meaning>((before, node) => {
      const meaning = this.value(node);
      return whenThrown(meaning) === false ? before : this.#small(onEach(before, () => onEach(meaning, () => result)));
    }, result);
  }

  /** Where only its truth counts, `&&` and `||` are our `and` and `or`. */
  #truth(node: AnyNode): Meaning {
    if (node.type !== "LogicalExpression" || node.operator === "??")
      return this.#small(onEach(this.value(node), (term) => truthValue(isTruthy(term))));
    const left = this.#truth(node.left);
    const right = this.#truth(node.right);
    const [yes, no] = node.operator === "&&" ? [right, constant(false)] : [constant(true), right];
    return this.#small(onEach(left, (term) => choice(isTruthy(term), yes, no)));
  }

  #logical({ operator, left, right }: LogicalExpression): Meaning {
    const first = this.value(left);
    const second = this.value(right);
    return onEach(first, (term) => {
      // If the left side is not known, the right one may or may not be computed.
      const unsure = choice({ op: "opaque", cause: this.#names.cause }, term, second);
      if (term.sort === "unknown" && !term.isObject) return whenThrown(second) === false ? term : unsure;
      if (operator === "??") {
        if (isComputed(term)) term.slot?.testFor(undefined);
        const isOpaque = isComputed(term) && term.isLoose && whenThrown(second) !== false;
        return isNullish(term) ? second : isOpaque ? unsure : term;
      }
      const own = term.sort === "boolean" ? byKindOf([term], constant(operator === "||"), this.#names.cause) : term;
      return operator === "&&" ? choice(isTruthy(term), second, own) : choice(isTruthy(term), own, second);
    });
  }

  #unary({ operator, argument }: UnaryExpression): Meaning | undefined {
    const { cause } = this.#names;
    if (operator === "delete") return undefined;
    if (operator === "!") return onEach(this.#truth(argument), (term) => truthValue(not(isTruthy(term))));
    const operand = this.value(argument);
    // `typeof` does not throw for a name that nothing declares.
    if (operator === "typeof" && argument.type === "Identifier" && whenThrown(operand) !== false) return unknown(cause);
    return onEach(operand, (term) => {
      if (operator === "typeof") return typeOf(term, cause);
      if (operator === "void" || operator === "~") return operator === "void" ? constant(undefined) : unknown(cause);
      return onEach(toNumber(term, cause), (number) =>
        operator === "-" ? numeric("negate", [number], cause) : number,
      );
    });
  }

  /** `typeof x === "undefined"` can be told even where the kind of `x` cannot. */
  #testForUndefined({ operator, left, right }: BinaryExpression): Meaning | undefined {
    const isTest = /^[=!]=/.test(operator) && right.type === "Literal" && right.value === "undefined";
    if (!isTest || left.type !== "UnaryExpression" || left.operator !== "typeof" || !pathOf(left.argument))
      return undefined;
    const operand = this.value(left.argument);
    if (left.argument.type === "Identifier" && whenThrown(operand) !== false) return undefined;
    return this.#binary(operator.padEnd(3, "="), operand, constant(undefined));
  }

  #binary(sign: string, left: Meaning, right: Meaning): Meaning {
    const { cause } = this.#names;
    const apply = (first: Term): Meaning =>
      onEach(right, (second) => binary(sign, first, second, cause) ?? unknown(cause));
    // `a ||= b` may not compute `b` at all.
    return ["&&", "||", "??"].includes(sign) ? unreadable(cause) : this.#small(onEach(left, apply));
  }

  #call(node: CallExpression): Meaning | undefined {
    const path = pathOf(node.callee);
    if (!path) return undefined;
    const known =
      path.length === 2 && path[0] === "Math" && !this.#names.declares?.("Math") ? MATH.get(path[1] ?? "") : undefined;
    if (!known?.counts.includes(node.arguments.length)) return this.#names.call?.(path, node, this);
    const { cause } = this.#names;
    const operands = node.arguments.map((each) => this.#small(onEach(this.value(each), (t) => toNumber(t, cause))));
    const gather = (terms: Term[]): Meaning => {
      const next = operands[terms.length];
      return next ? onEach(next, (term) => gather([...terms, term])) : known.apply(terms as [Term, Term], cause);
    };
    return gather([]);
  }
}
