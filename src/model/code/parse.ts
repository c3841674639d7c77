import { quote } from "../diagnostic.ts";
import { suggestFrom } from "../nearest-name.ts";
import { CodeFault, contentOf, isPlainName, type Token, Tokens } from "./tokens.ts";
import {
  type Arguments,
  type Arithmetic,
  COMPARISONS,
  type Expression,
  FUNCTIONS,
  isUnaryFunction,
  type Later,
  type Name,
  OUTCOME,
  outcomeAt,
  type Send,
  type Statement,
} from "./tree.ts";

/** What one condition, or one action's statements, may cost. They bound the depth of each walk over the tree. */
export const CODE_LIMITS = { characters: 100_000, nesting: 100, operators: 1000 };

const STATEMENT_WORDS = ["let", "send", "raise", "if", "fail", "opaque", "try", "enter", "cancel", "pass"] as const;

/** From the loosest to the tightest: `or`, `and`, `not`, comparisons, `+ -`, `* / %`, a sign. Throws a `CodeFault`. */
export function parseExpression(text: string): Expression {
  const parser = new Parser(text, false);
  const expression = parser.expression(0);
  if (parser.tokens.peek().type !== "end") throw parser.tokens.expected("`and` or `or`");
  return expression;
}

/** A new line or a `;` may stand between two statements. Throws a `CodeFault`. */
export function parseStatements(text: string): Statement[] {
  return new Parser(text, true).statements(0, "");
}

function limit(at: number, what: string, most: number): CodeFault {
  return new CodeFault(at, `${what}: the limit is ${most.toLocaleString("en")}.`, true);
}

class Parser {
  readonly tokens: Tokens;
  #operators = 0;

  constructor(text: string, hasComments: boolean) {
    if (text.length > CODE_LIMITS.characters) throw limit(0, "it has too many characters", CODE_LIMITS.characters);
    this.tokens = new Tokens(text, hasComments);
  }

  expression(depth: number): Expression {
    return this.#joined("or", () => this.#joined("and", () => this.#negation(depth)));
  }

  statements(depth: number, closer: "}" | ""): Statement[] {
    const { tokens } = this;
    const statements: Statement[] = [];
    this.#checkDepth(depth);
    while (tokens.peek().text !== closer) {
      if (tokens.peek().type === "end") throw tokens.expected("`}`");
      this.#operators = 0;
      const { at } = tokens.peek();
      if (!tokens.take(";") && !this.#keyword("pass")) statements.push({ ...this.#statement(depth), at });
    }
    return statements;
  }

  #checkDepth(depth: number): void {
    if (depth <= CODE_LIMITS.nesting) return;
    throw new CodeFault(this.tokens.peek().at, `it is nested more than ${CODE_LIMITS.nesting} levels deep.`, true);
  }

  #joined(op: "and" | "or", operand: () => Expression): Expression {
    const first = operand();
    const operands = [first];
    while (this.tokens.take(op)) operands.push(operand());
    return operands.length === 1 ? first : { op, operands, at: first.at, end: this.tokens.end };
  }

  #negation(depth: number): Expression {
    const { tokens } = this;
    const { at } = tokens.peek();
    this.#checkDepth(depth);
    // A part may be named `not`.
    if (!["=", "."].includes(tokens.peek(1).text) && tokens.take("not"))
      return { op: "not", operands: [this.#negation(depth + 1)], at, end: tokens.end };
    const left = this.#sum(depth);
    const sign = tokens.take("=", ...COMPARISONS);
    if (!sign) return left;
    if (tokens.peek().type === "end") throw tokens.expected(sign === "=" ? "a state" : "a state or a value");
    const operands = [left, this.#sum(depth)];
    const after = tokens.peek();
    if (tokens.take("=", ...COMPARISONS)) throw new CodeFault(after.at, "join two comparisons with `and`.");
    return { op: sign === "=" ? "==" : sign, operands, at, end: tokens.end };
  }

  #sum(depth: number): Expression {
    return this.#chain(["+", "-"], () => this.#chain(["*", "/", "%"], () => this.#operand(depth)));
  }

  #chain(signs: Arithmetic[], operand: () => Expression): Expression {
    const { tokens } = this;
    const { at } = tokens.peek();
    let left = operand();
    for (let op = tokens.take(...signs); op; op = tokens.take(...signs)) {
      if (++this.#operators > CODE_LIMITS.operators)
        throw limit(tokens.end - 1, "it has too many arithmetic signs", CODE_LIMITS.operators);
      left = { op, operands: [left, operand()], at, end: tokens.end };
    }
    return left;
  }

  #operand(depth: number): Expression {
    const { tokens } = this;
    const token = tokens.peek();
    const { type, at } = token;
    this.#checkDepth(depth);
    if (tokens.take("-")) {
      const operand = this.#operand(depth + 1);
      const isNumber = operand.op === "literal" && typeof operand.value === "number";
      const span = { at, end: tokens.end };
      return isNumber
        ? { ...operand, value: 0 - Number(operand.value), ...span }
        : { op: "negate", operands: [operand], ...span };
    }
    if (tokens.take("(")) {
      const inner = this.expression(depth + 1);
      tokens.expect(")", "`and`, `or` or `)`");
      return inner;
    }
    if (type === "number" || type === "text")
      return { op: "literal", value: literalOf(tokens.next()), at, end: token.end };
    if (type === "word" && tokens.peek(1).text === "(") return this.#call(depth + 1);
    return this.#name("a name, a value, `not` or `(`");
  }

  #call(depth: number): Expression {
    const { tokens } = this;
    const { at, text } = tokens.peek();
    if (tokens.take("opaque")) return { op: "opaque", cause: this.#cause(), at, end: tokens.end };
    if (tokens.take("fail")) return { op: "fail", message: this.#cause(), at, end: tokens.end };
    const op = tokens.take(...FUNCTIONS, "if", "in", "started", "outcome", "event");
    if (!op) throw new CodeFault(at, `there is no function ${quote(text)}.${suggestFrom(() => FUNCTIONS)(text)}`);
    tokens.expect("(");
    if (op === "event") return this.#stagedData(at);
    if (op === "outcome") return this.#outcome(at);
    const operands: Expression[] = [];
    if (op === "in") operands.push(this.#name("a state"));
    else if (op === "started" && tokens.peek().text !== ")") operands.push(this.#name("a part"));
    else if (op !== "started") {
      do operands.push(this.expression(depth));
      while (!isUnaryFunction(op) && tokens.take(","));
    }
    if (op === "if" && operands.length !== 3) throw new CodeFault(at, "write `if(CONDITION, THEN, ELSE)`.");
    tokens.expect(")");
    return { op, operands, at, end: tokens.end };
  }

  /** `outcome(N)`, from N on. */
  #outcome(at: number): Expression {
    const { tokens } = this;
    const { text } = tokens.peek();
    const name = /^[1-9]\d*$/.test(text) && tokens.take(text) ? outcomeAt(Number(text)) : OUTCOME;
    tokens.expect(")");
    return { op: "local", name, kind: "text", at, end: tokens.end };
  }

  /** `event(KIND).FIELD`, from KIND on. */
  #stagedData(at: number): Name {
    const { tokens } = this;
    const staged = this.#path("an item's kind").join(".");
    tokens.expect(")");
    const field = tokens.take(".") ? this.#name("a field").names : [];
    return { op: "name", names: ["event", ...field], staged, at, end: tokens.end };
  }

  #name(what: string): Name {
    const { tokens } = this;
    const { at, type } = tokens.peek();
    const names: string[] = [];
    do {
      if (!["word", "quoted"].includes(tokens.peek().type)) throw tokens.expected(what);
      names.push(contentOf(tokens.next()));
    } while (tokens.take("."));
    return { op: "name", names, isQuoted: type === "quoted" && names.length === 1, at, end: tokens.end };
  }

  #text(): string {
    if (!["quoted", "text"].includes(this.tokens.peek().type)) throw this.tokens.expected("a text in quotes");
    return contentOf(this.tokens.next());
  }

  #cause(): string {
    this.tokens.expect("(");
    const cause = this.#text();
    this.tokens.expect(")");
    return cause;
  }

  /** Takes one of these words, unless it is the name of a variable that is being set. */
  #keyword<Word extends string>(...words: readonly Word[]): Word | undefined {
    return [":=", "."].includes(this.tokens.peek(1).text) ? undefined : this.tokens.take(...words);
  }

  #statement(depth: number): Statement {
    const { tokens } = this;
    switch (this.#keyword(...STATEMENT_WORDS)) {
      case "if":
        return this.#choice(depth);
      case "send":
        return { ...this.#send(depth), later: this.#later() };
      case "cancel":
        return { op: "cancel", id: this.#path("the name of a `send`").join(".") };
      case "raise":
        return { op: "raise", event: this.#path("an event").join("."), data: this.#arguments(depth) };
      case "fail":
        return ["}", ";"].includes(tokens.peek().text) ? { op: "fail" } : { op: "fail", message: this.#text() };
      case "try": {
        const body = this.#block(depth);
        tokens.expect("catch");
        return { op: "try", body, handler: this.#block(depth) };
      }
      case "enter":
        return { op: "enter", target: this.#negation(depth) };
      case "opaque":
        return { op: "opaque", cause: this.#cause() };
      case "let": {
        if (!isPlainName(tokens.peek().text)) throw tokens.expected("a name");
        const name = tokens.next().text;
        if (!tokens.take("=", ":=")) throw tokens.expected("`=`");
        return { op: "let", name, value: this.expression(depth) };
      }
      default: {
        const target = this.#name("a statement");
        if (tokens.take(":=")) return { op: "assign", target, value: this.expression(depth) };
        const word = target.names.join(".");
        if (tokens.peek().type === "sign") throw tokens.expected("`:=`, which sets a variable");
        throw new CodeFault(
          target.at,
          `no statement starts with ${quote(word)}.${suggestFrom(() => STATEMENT_WORDS)(word)}`,
        );
      }
    }
  }

  #choice(depth: number): Statement {
    const { tokens } = this;
    const condition = this.expression(depth);
    const then = this.#block(depth);
    if (!tokens.take("else")) return { op: "if", condition, then, otherwise: [] };
    const { at } = tokens.peek();
    const otherwise = tokens.take("if") ? [{ ...this.#choice(depth + 1), at }] : this.#block(depth);
    return { op: "if", condition, then, otherwise };
  }

  #block(depth: number): Statement[] {
    this.tokens.expect("{");
    const statements = this.statements(depth + 1, "}");
    this.tokens.next();
    return statements;
  }

  #send(depth: number): Send {
    const send = { op: "send", kind: this.#path("an item's kind").join("."), data: this.#arguments(depth) } as const;
    const way = this.#keyword("via", "to");
    if (way === "to") return { ...send, part: this.#keyword("self") ? [] : this.#path("a part"), isDirect: true };
    const path = way ? this.#path("a port") : [];
    const sender = this.#keyword("by") && { via: this.#path("an action").join(".") };
    return { ...send, part: path.slice(0, -1), port: path.at(-1), ...sender };
  }

  /** `after 5 s`, `after 5s` or `after VARIABLE`, and perhaps `as NAME` or `taking NAME`. */
  #later(): Later | undefined {
    const { tokens } = this;
    if (!this.#keyword("after")) return undefined;
    if (!["number", "word"].includes(tokens.peek().type)) throw tokens.expected("a time, such as `5 s`");
    const isNumber = tokens.peek().type === "number";
    const delay = isNumber ? `${tokens.next().text} ${tokens.next().text}` : this.#delayName();
    const naming = this.#keyword("as", "taking");
    return { delay, id: naming && this.#path("a name").join("."), takesId: naming === "taking" || undefined };
  }

  /** The dot of `1.5s` parts it into tokens, as that of a name does. */
  #delayName(): string {
    const words = [this.tokens.next().text];
    while (this.tokens.take(".")) words.push(this.tokens.next().text);
    return words.join(".");
  }

  /** No arithmetic can stand here, so a hyphen is part of a name. */
  #path(what: string): string[] {
    const { tokens } = this;
    const { names } = this.#name(what);
    while (tokens.peek().text === "-" && tokens.peek().at === tokens.end) {
      tokens.next();
      const [first, ...rest] = tokens.peek().type === "number" ? tokens.next().text.split(".") : this.#name(what).names;
      names.push(`${names.pop()}-${first}`, ...rest);
    }
    return names;
  }

  #arguments(depth: number): Arguments {
    const { tokens } = this;
    const data: Arguments = [];
    if (!tokens.take("(") || tokens.take(")")) return data;
    if (tokens.peek(1).text !== ":") data.push(["", this.expression(depth + 1)]);
    else {
      do {
        const { at, names } = this.#name("a field");
        const field = names.join(".");
        if (data.some(([given]) => given === field))
          throw new CodeFault(at, `the field ${quote(field)} is given twice.`);
        tokens.expect(":");
        data.push([field, this.expression(depth + 1)]);
      } while (tokens.take(","));
    }
    tokens.expect(")");
    return data;
  }
}

function literalOf(token: Token): number | string {
  if (token.type === "text") return contentOf(token);
  const value = Number(token.text);
  if (!Number.isFinite(value)) throw new CodeFault(token.at, `${token.text} is too large for a number.`);
  return value;
}
