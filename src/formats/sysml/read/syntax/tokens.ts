import { RESERVED_WORDS } from "../../reserved-words.ts";

export interface Token {
  /** A `flaw` is text that makes no token, and its `value` says why. */
  type: "name" | "keyword" | "sign" | "number" | "text" | "flaw" | "end";
  /** The keyword or sign. Empty for any other token, so that `'state'` is never taken for `state`. */
  word: string;
  /** A name or a text without its quotes. */
  value: string;
  at: number;
  end: number;
  /** The first block comment between the last token and this one. */
  comment: string | undefined;
}

const SPACE = /[\s\u200b]+/y;
// SysML wants other letters than ASCII's in quotes, but they can mean nothing else.
const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_]*/uy;
const NUMBER = /(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?/y;
const SIGN = /:>>|::>|===|!==|::|:>|:=|=>|==|!=|<=|>=|->|\.\.|\.\?|\*\*|\?\?|@@|[-+*/%^&|~@#$?:;,.=<>()[\]{}]/y;
const ESCAPED: Record<string, string> = { b: "\b", t: "\t", n: "\n", f: "\f", r: "\r" };
const HINTS: [signs: string, hint: string][] = [
  ["‘’“”", " Write straight quotes."],
  ["!", " Write `not`."],
];

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  let comment: string | undefined;

  function endOf(pattern: RegExp): number {
    pattern.lastIndex = at;
    return pattern.test(text) ? pattern.lastIndex : 0;
  }

  function add(type: Token["type"], end: number, value = text.slice(at, end)): void {
    tokens.push({ type, word: type === "keyword" || type === "sign" ? value : "", value, at, end, comment });
    comment = undefined;
    at = end;
  }

  function skipComment(): void {
    const isNote = text[at + 1] === "/";
    const isBlock = text[at + (isNote ? 2 : 1)] === "*";
    const close = isBlock ? text.indexOf("*/", at + (isNote ? 3 : 2)) : -1;
    if (close >= 0) {
      if (!isNote) comment ??= text.slice(at + 2, close);
      at = close + 2;
    } else if (isNote && !isBlock) at = text.indexOf("\n", at) + 1 || text.length;
    else add("flaw", text.length, "The comment is never closed.");
  }

  function addQuoted(mark: string): void {
    let end = at + 1;
    // A name that ran on would take the rest of the file with it, and hide where the quote is missing.
    while (end < text.length && text[end] !== mark && (mark === '"' || text[end] !== "\n"))
      end += text[end] === "\\" ? 2 : 1;
    if (text[end] !== mark) add("flaw", at + 1, "The quote is never closed.");
    else add(mark === '"' ? "text" : "name", end + 1, withoutEscapes(text.slice(at + 1, end)));
  }

  for (at = endOf(SPACE); at < text.length; at = endOf(SPACE) || at) {
    const first = text[at] as string;
    const wordEnd = endOf(WORD);
    if (wordEnd) {
      const word = text.slice(at, wordEnd);
      add(RESERVED_WORDS.has(word) ? "keyword" : "name", wordEnd, word);
    } else if (first === "/" && (text[at + 1] === "/" || text[at + 1] === "*")) skipComment();
    else if (first === "'" || first === '"') addQuoted(first);
    else if (endOf(NUMBER)) add("number", NUMBER.lastIndex);
    else if (endOf(SIGN)) add("sign", SIGN.lastIndex);
    else {
      const character = String.fromCodePoint(text.codePointAt(at) as number);
      const hint = HINTS.find(([signs]) => signs.includes(character))?.[1] ?? "";
      add("flaw", at + character.length, `SysML has no sign ${JSON.stringify(character)}.${hint}`);
    }
  }
  at = text.trimEnd().length;
  add("end", at);
  return tokens;
}

function withoutEscapes(text: string): string {
  return text.includes("\\") ? text.replace(/\\(.)/gs, (_, letter: string) => ESCAPED[letter] ?? letter) : text;
}
