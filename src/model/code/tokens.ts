import { quote } from "../diagnostic.ts";

/** Ends the reading of a condition or of statements. `at` is an offset in their text. */
export class CodeFault extends Error {
  readonly at: number;
  readonly isLimit: boolean;

  constructor(at: number | undefined, cause: string, isLimit = false) {
    super(cause);
    this.at = at ?? 0;
    this.isLimit = isLimit;
  }
}

export interface Token {
  type: "word" | "number" | "quoted" | "text" | "sign" | "end";
  text: string;
  at: number;
  end: number;
}

const LETTER = String.raw`[^\s"'=().!&|<>+\-*/%,:;{}]`;
const TOKEN = new RegExp(
  [
    String.raw`(?<quoted>"(?:[^"\\]|\\.)*")`,
    String.raw`(?<text>'(?:[^'\\]|\\.)*')`,
    String.raw`(?<number>(?<![.\w])(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?(?!${LETTER}|\.))`,
    `(?<word>${LETTER}+)`,
    String.raw`(?<sign>[=!<>:]=|&&|\|\||\S)`,
  ].join("|"),
  "gsu",
);
const TYPES = ["word", "sign", "number", "quoted", "text"] as const;

const RESERVED = /^(and|or|not|true|false|null|event|else)$/i;
const HINTS = new Map([
  ["&&", " Write `and`."],
  ["||", " Write `or`."],
  ["!", " Write `not`."],
]);

/** Whether a name needs no quotes. */
export function isPlainName(name: string): boolean {
  return /^[\p{L}_$][\p{L}\p{M}\p{N}_$]*$/u.test(name) && !RESERVED.test(name);
}

/** The nearest name that needs none. */
export function asPlainName(name: string): string {
  const letters = name.replace(/[^\p{L}\p{M}\p{N}_$]/gu, "_");
  return isPlainName(letters) ? letters : `_${letters}`;
}

export function inQuotes(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

/** A name as a condition spells it. */
export function spellName(name: string): string {
  return isPlainName(name) ? name : inQuotes(name);
}

/** What a word or a quoted text says. */
export function contentOf({ type, text }: Token): string {
  return type === "quoted" || type === "text" ? text.slice(1, -1).replace(/\\(.)/gs, "$1") : text;
}

/** A text's tokens, and the place up to which they have been read. */
export class Tokens {
  /** Where the last token that was taken ends. */
  end = 0;
  readonly #tokens: Token[] = [];
  readonly #last: Token;
  #place = 0;

  /** With `hasComments`, a word that starts with `#` ends its line. */
  constructor(text: string, hasComments = false) {
    TOKEN.lastIndex = 0;
    for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
      const { groups, index: at } = match;
      if (hasComments && text[at] === "#") TOKEN.lastIndex = text.indexOf("\n", at) + 1 || text.length;
      else {
        const type = TYPES.find((each) => groups?.[each] !== undefined) ?? "sign";
        this.#tokens.push({ type, text: match[0], at, end: TOKEN.lastIndex });
      }
    }
    const { length } = text.trimEnd();
    this.#last = { type: "end", text: "", at: length, end: length };
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#place + ahead] ?? this.#last;
  }

  next(): Token {
    const token = this.peek();
    this.#place++;
    this.end = token.end;
    return token;
  }

  /** Takes the next token if it is one of these, in any case. */
  take<Text extends string>(...texts: readonly Text[]): Text | undefined {
    const found = texts.find((text) => text === this.peek().text.toLowerCase());
    if (found !== undefined) this.next();
    return found;
  }

  expect(text: string, what = `\`${text}\``): void {
    if (!this.take(text)) throw this.expected(what);
  }

  expected(what: string): CodeFault {
    const { type, text, at } = this.peek();
    if (text === '"' || text === "'") return new CodeFault(at, "the quote is never closed.");
    const isName = type === "word" || type === "quoted";
    const hint = isName ? " A name with spaces goes in straight double quotes." : (HINTS.get(text) ?? "");
    return new CodeFault(at, `expected ${what}, and found ${type === "end" ? "the end" : quote(text)}.${hint}`);
  }
}
