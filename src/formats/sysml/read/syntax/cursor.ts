import { quote } from "../../../../model/diagnostic.ts";
import { hintAt, nearestOf } from "../../../../model/nearest-name.ts";
import { RESERVED_WORDS } from "../../reserved-words.ts";
import type { Place, Reference, SourceFile, SyntaxFault } from "./element.ts";
import { type Token, tokenize } from "./tokens.ts";

/** By what was expected and what was found, advice on a slip that is often made. */
const HINTS = new Map([
  ["`then` =", " To compare, write `==`."],
  ["`then` accept", " The order is `accept`, `if`, `do`, `then`."],
  ["`then` if", " The order is `accept`, `if`, `do`, `then`."],
  ["`:=` =", " An assignment is written `assign x := 1`."],
]);

/** Ends the reading of a member. It is no `Error`, whose stack would be most of the cost of a file full of faults. */
export class Fault implements SyntaxFault {
  readonly at: number;
  readonly message: string;
  readonly isLimit: boolean;

  constructor(at: number, message: string, isLimit = false) {
    this.at = at;
    this.message = message;
    this.isLimit = isLimit;
  }
}

/** A file's tokens, and the place up to which they have been read. */
export class Cursor {
  readonly file: SourceFile;
  readonly nearestKeyword = nearestOf(() => RESERVED_WORDS, 2);
  index = 0;
  readonly #tokens: Token[];

  constructor(file: SourceFile) {
    this.file = file;
    this.#tokens = tokenize(file.text);
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.index + ahead] ?? (this.#tokens.at(-1) as Token);
  }

  /** The keyword or sign that comes next, if one does. */
  get word(): string {
    return this.peek().word;
  }

  get isAtName(): boolean {
    return this.peek().type === "name";
  }

  get place(): Place {
    return { file: this.file, at: this.peek().at };
  }

  /** Where the last token that was taken ends. */
  get end(): number {
    return this.#tokens[this.index - 1]?.end ?? 0;
  }

  next(): Token {
    const token = this.peek();
    if (token.type !== "end") this.index++;
    return token;
  }

  take(word: string): boolean {
    if (this.word !== word) return false;
    this.index++;
    return true;
  }

  expect(word: string): void {
    if (!this.take(word)) throw this.expected(`\`${word}\``);
  }

  name(): string {
    if (this.isAtName) return this.next().value;
    throw this.expected("a name", this.peek().type === "keyword" ? " A keyword is a name only in single quotes." : "");
  }

  /** `A::B.c`. It stops ahead of the `::*` of an import. */
  reference(): Reference {
    const { at } = this.peek();
    const isGlobal = this.take("$");
    if (isGlobal) this.expect("::");
    const steps = [{ at: this.peek().at, name: this.name(), isChained: false }];
    while ((this.word === "::" || this.word === ".") && !["*", "**", "{", "metadata"].includes(this.peek(1).word)) {
      const isChained = this.next().word === ".";
      steps.push({ at: this.peek().at, name: this.name(), isChained });
    }
    return { op: "reference", file: this.file, at, end: this.end, steps, isGlobal, isConjugated: false };
  }

  /** How many tokens the reference has that starts `ahead` of here. */
  lengthOfReference(ahead = 0): number {
    let length = this.peek(ahead).word === "$" ? 2 : 0;
    if (this.peek(ahead + length).type !== "name") return 0;
    length++;
    while (["::", "."].includes(this.peek(ahead + length).word) && this.peek(ahead + length + 1).type === "name")
      length += 2;
    return length;
  }

  /** The word that follows the reference which starts here. Nothing if none starts here. */
  get wordAfterReference(): string | undefined {
    const length = this.lengthOfReference();
    return length > 0 ? this.peek(length).word : undefined;
  }

  expected(what: string, advice = ""): Fault {
    const { type, value, at, end } = this.peek();
    if (type === "flaw") return new Fault(at, value);
    const found = type === "end" ? "the end of the file" : quote(this.file.text.slice(at, end));
    const hint =
      advice ||
      HINTS.get(`${what} ${value}`) ||
      (type === "name" && value.length > 2 ? hintAt(this.nearestKeyword(value)) : "");
    return new Fault(at, `Expected ${what}, and found ${found}.${hint}`);
  }
}
