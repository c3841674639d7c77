import { CODE_LIMITS } from "../../../../model/code/parse.ts";
import { type Cursor, Fault } from "./cursor.ts";
import { type Argument, type Element, type Form, lastName, type Syntax } from "./element.ts";

/** From the loosest to the tightest. */
const LEVELS = [
  "??",
  "implies",
  "| or",
  "xor",
  "& and",
  "== != === !==",
  "hastype istype @ @@ as meta",
  "< > <= >=",
  "..",
  "+ -",
  "* / %",
  "** ^",
];
const TIGHTNESS = new Map(LEVELS.flatMap((signs, level) => signs.split(" ").map((sign) => [sign, level] as const)));
const PREFIXES = new Set(["+", "-", "~", "not", "all", "@", "@@", "as", "istype", "hastype"]);
const LITERALS = new Map<string, boolean | number | null>([
  ["true", true],
  ["false", false],
  ["null", null],
  ["*", Number.POSITIVE_INFINITY],
]);

/** `readBody` reads the braces of a function that stands in the expression, as in `->forAll { … }`. */
export function parseExpression(cursor: Cursor, readBody: () => Element): Syntax {
  return new ExpressionParser(cursor, readBody).expression(0);
}

class ExpressionParser {
  readonly #cursor: Cursor;
  readonly #readBody: () => Element;
  #operators = 0;

  constructor(cursor: Cursor, readBody: () => Element) {
    this.#cursor = cursor;
    this.#readBody = readBody;
  }

  expression(depth: number): Syntax {
    const cursor = this.#cursor;
    const { at } = cursor.peek();
    if (!cursor.take("if")) return this.#binary(0, depth);
    const condition = this.#binary(0, depth + 1);
    cursor.expect("?");
    const then = this.expression(depth + 1);
    cursor.expect("else");
    return this.#operation(at, "if", [condition, then, this.expression(depth + 1)]);
  }

  #node(at: number, form: Form): Syntax {
    return Object.assign(form, { file: this.#cursor.file, at, end: this.#cursor.end });
  }

  #operation(at: number, sign: string, operands: Syntax[]): Syntax {
    return this.#node(at, { op: "operation", sign, operands });
  }

  /** Each makes the tree one level deeper, and later walks over it are recursive. */
  #countOperator(): void {
    if (++this.#operators <= CODE_LIMITS.operators) return;
    const most = CODE_LIMITS.operators.toLocaleString("en");
    throw new Fault(this.#cursor.peek().at, `The expression has too many operators: the limit is ${most}.`, true);
  }

  #binary(least: number, depth: number): Syntax {
    const cursor = this.#cursor;
    const { at } = cursor.peek();
    let left = this.#unary(depth);
    for (let level = TIGHTNESS.get(cursor.word); level !== undefined && level >= least; ) {
      this.#countOperator();
      const sign = cursor.next().word;
      if ((sign === "&" || sign === "|") && cursor.word === sign)
        throw new Fault(cursor.end - 1, `SysML has no \`${sign}${sign}\`. Write \`${sign === "&" ? "and" : "or"}\`.`);
      const isPower = level === LEVELS.length - 1;
      const operands = [left, this.#binary(isPower ? level : level + 1, isPower ? depth + 1 : depth)];
      while ((sign === "and" || sign === "or") && cursor.take(sign)) operands.push(this.#binary(level + 1, depth));
      left = this.#operation(at, sign, operands);
      level = TIGHTNESS.get(cursor.word);
    }
    return left;
  }

  #unary(depth: number): Syntax {
    const cursor = this.#cursor;
    const { at, word } = cursor.peek();
    if (depth > CODE_LIMITS.nesting)
      throw new Fault(at, `The expression is nested more than ${CODE_LIMITS.nesting} levels deep.`, true);
    if (PREFIXES.has(word)) return this.#operation(at, cursor.next().word, [this.#unary(depth + 1)]);
    let of = this.#primary(depth + 1);
    for (let longer = this.#suffix(at, of, depth + 1); longer; longer = this.#suffix(at, of, depth + 1)) {
      this.#countOperator();
      of = longer;
    }
    return of;
  }

  #suffix(at: number, of: Syntax, depth: number): Syntax | undefined {
    const cursor = this.#cursor;
    if (cursor.take("[")) return this.#node(at, { op: "quantity", of, unit: this.#sequence("]", depth) });
    if (cursor.word === "#" && cursor.peek(1).word === "(") {
      cursor.index += 2;
      return this.#node(at, { op: "index", of, index: this.#sequence(")", depth) });
    }
    if (cursor.take("->")) {
      const name = lastName(cursor.reference());
      if (cursor.word === "{") return this.#node(at, { op: "each", of, name, body: this.#readBody() });
      if (cursor.word === "(") this.#arguments(depth);
      else this.#primary(depth);
      return this.#operation(at, "->", [of]);
    }
    if (!cursor.take(".") && !cursor.take(".?")) return undefined;
    if (cursor.isAtName) return this.#node(at, { op: "member", of, member: cursor.reference() });
    if (!cursor.take("metadata")) this.#primary(depth);
    return this.#operation(at, "{", [of]);
  }

  #primary(depth: number): Syntax {
    const cursor = this.#cursor;
    const { type, word, value, at } = cursor.peek();
    if (type === "number" || type === "text" || LITERALS.has(word)) {
      cursor.next();
      const isWhole = type === "number" && /^\d+$/.test(value);
      const literal = type === "number" ? Number(value) : type === "text" ? value : (LITERALS.get(word) ?? null);
      return this.#node(at, { op: "literal", value: literal, isWhole });
    }
    if (cursor.take("(")) return this.#sequence(")", depth);
    if (word === "{") {
      this.#readBody();
      return this.#operation(at, "{", []);
    }
    if (type !== "name" && word !== "$" && !cursor.take("new")) throw cursor.expected("an expression");
    const reference = cursor.reference();
    return cursor.word === "("
      ? this.#node(at, { op: "call", callee: reference, given: this.#arguments(depth) })
      : reference;
  }

  #sequence(closer: string, depth: number): Syntax {
    const cursor = this.#cursor;
    const at = cursor.end - 1;
    const items: Syntax[] = [];
    while (cursor.word !== closer) {
      items.push(this.expression(depth));
      if (!cursor.take(",")) break;
    }
    cursor.expect(closer);
    if (items.length === 0) return this.#node(at, { op: "literal", value: null });
    return items.length === 1 ? (items[0] as Syntax) : this.#operation(at, ",", items);
  }

  #arguments(depth: number): Argument[] {
    const cursor = this.#cursor;
    const given: Argument[] = [];
    cursor.expect("(");
    if (cursor.take(")")) return given;
    do {
      const name = cursor.wordAfterReference === "=" ? cursor.reference().steps.at(-1)?.name : undefined;
      if (name !== undefined) cursor.next();
      given.push({ name, value: this.expression(depth) });
    } while (cursor.take(","));
    cursor.expect(")");
    return given;
  }
}
