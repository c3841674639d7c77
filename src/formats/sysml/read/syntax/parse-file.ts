import { quote } from "../../../../model/diagnostic.ts";
import { type Limits, limitMessage } from "../../../../model/limits.ts";
import { hintAt } from "../../../../model/nearest-name.ts";
import { Cursor, Fault } from "./cursor.ts";
import {
  borrowName,
  type Details,
  type Element,
  newElement,
  type SourceFile,
  STEP_KINDS,
  type Syntax,
} from "./element.ts";
import { transitionTarget } from "./parse-behavior.ts";
import { addMember, identification, isRelation, multiplicity, type Parser, references } from "./parse-declaration.ts";
import { parseExpression } from "./parse-expression.ts";
import { member } from "./parse-member.ts";

// This is no grammar for a generator, for two reasons. A trial in Peggy took several times as long as all of the
// reading now does. And to give all errors at once, each with the keyword that was meant, takes a recovery that looks back.

/** Packages and definitions stand around the states and parts that the limit counts. */
const LEVELS_AROUND = 10;
/** A file with more is most likely no SysML at all. */
const MOST_FAULTS = 1000;

/** A file's tree. A member that does not parse is left out of it, and is among the file's `faults`. */
export function parseFile(name: string, text: string, limits: Limits): Element {
  const file: SourceFile = { name, text, faults: [], skipped: new Set() };
  const top = newElement("file", undefined, { file, at: 0 });
  new FileParser(file, limits).read(top);
  return top;
}

const HAS_RESULT = new Set(["calc", "constraint", "other"]);

class FileParser implements Parser {
  readonly cursor: Cursor;
  readonly #limits: Limits;
  #depth = 0;

  constructor(file: SourceFile, limits: Limits) {
    this.cursor = new Cursor(file);
    this.#limits = limits;
  }

  read(top: Element): void {
    const { cursor } = this;
    const { faults } = cursor.file;
    try {
      for (this.#members(top); cursor.word === "}"; this.#members(top))
        this.#note(new Fault(cursor.next().at, "This `}` closes nothing."));
    } catch (thrown) {
      if (!(thrown instanceof Fault)) throw thrown;
      faults.push(thrown);
      while (cursor.peek().type !== "end") cursor.file.skipped.add(cursor.next().value);
    }
  }

  expression(): Syntax {
    return parseExpression(this.cursor, () => {
      const body = newElement("calc", undefined, this.cursor.place);
      this.body(body);
      return body;
    });
  }

  nested(read: () => void): void {
    if (this.#depth >= this.#limits.nesting + LEVELS_AROUND)
      throw new Fault(this.cursor.end - 1, limitMessage(this.#limits, "nesting", "The text is nested too deep"), true);
    this.#depth++;
    try {
      read();
    } finally {
      this.#depth--;
    }
  }

  body(element: Element): void {
    const { cursor } = this;
    borrowName(element);
    if (cursor.take(";")) return;
    const { at, type } = cursor.peek();
    if (!cursor.take("{")) {
      const isOnNextLine = type !== "flaw" && cursor.file.text.slice(cursor.end, at).includes("\n");
      const fault = cursor.expected("`;` or `{`", type === "keyword" && !isOnNextLine ? adviceOnKeyword(element) : "");
      throw isOnNextLine && (type !== "name" || !fault.message.endsWith("?"))
        ? new Fault(cursor.end, "A `;` is missing.")
        : fault;
    }
    this.nested(() => this.#members(element));
    if (cursor.take("}")) return;
    // Each body around it is open too, and the innermost is the nearest to the slip.
    if (!cursor.file.faults.at(-1)?.message.endsWith("never closed."))
      this.#note(new Fault(at, "This `{` is never closed."));
  }

  #note(fault: Fault): void {
    const { faults } = this.cursor.file;
    if (faults.length >= MOST_FAULTS) throw new Fault(fault.at, "The file has too many errors to go on.", true);
    faults.push(fault);
  }

  #members(owner: Element): void {
    const { cursor } = this;
    let previous: Details["source"];
    while (cursor.word !== "}" && cursor.peek().type !== "end") {
      const start = cursor.index;
      const { length } = owner.members;
      try {
        if (this.#annotation(owner) || cursor.take(";")) continue;
        if (HAS_RESULT.has(owner.kind) && this.#isAtResult()) this.#result(owner);
        else previous = this.#step(owner, previous) ?? previous;
      } catch (thrown) {
        if (!(thrown instanceof Fault) || thrown.isLimit) throw thrown;
        owner.members.length = length;
        this.#note(this.#skipMember(start, thrown));
      }
    }
  }

  /** Reads a member, and gives what the next `then` would follow on from, if that has changed. */
  #step(owner: Element, previous: Details["source"]): Details["source"] {
    const { cursor } = this;
    const element = addMember(this, owner, "ref");
    const start = cursor.index;
    const first = cursor.peek();
    if (cursor.take("then")) {
      element.kind = "transition";
      element.details.source = previous;
      multiplicity(this);
      if (cursor.isAtName || cursor.word === "$") transitionTarget(this, element);
      else {
        element.details.target = addMember(this, owner, "ref");
        member(this, element.details.target);
        return element.details.target;
      }
      return undefined;
    }
    member(this, element);
    const { kind, role, details } = element;
    const isInState = owner.kind === "state";
    if (!isInState && ["transition", "entry", "do", "exit"].includes(first.word))
      throw new Fault(first.at, `\`${first.word}\` can stand only in a state.`);
    // SysML takes a lone word for a declaration, and so would swallow `entyr;`.
    const isLoneWord = first.type === "name" && [";", "{"].includes(cursor.peek(start + 1 - cursor.index).word);
    if (isLoneWord && STEP_KINDS.has(owner.kind) && this.#keywordMeant(start))
      throw new Fault(first.at + 1, "A keyword is misspelled.");
    if (kind !== "transition") {
      const isAside = element.isDefinition || role === "do" || role === "exit";
      return STEP_KINDS.has(kind) && !isAside ? element : undefined;
    }
    if (first.word === "first" || first.word === "succession") return details.target ? undefined : details.source;
    details.source ??= previous;
    return undefined;
  }

  /** Reads a `doc`, a comment or code in another language, if one starts here. */
  #annotation(owner: Element): boolean {
    const { cursor } = this;
    if (["public", "private", "protected"].includes(cursor.word) && ["doc", "comment"].includes(cursor.peek(1).word))
      cursor.next();
    const { word } = cursor;
    if (!["doc", "comment", "rep", "language", "locale"].includes(word)) return false;
    const element = newElement("text", owner, cursor.place);
    const goesOn = (): boolean => cursor.peek().comment === undefined;
    if (word !== "language" && word !== "locale" && cursor.next() && goesOn()) identification(this, element);
    if (goesOn() && cursor.take("about")) references(cursor);
    if ((goesOn() || cursor.word === word) && (cursor.take("locale") || cursor.take("language"))) {
      if (cursor.peek().type !== "text") throw cursor.expected("a text in double quotes");
      element.doc = cursor.next().value;
    }
    const { comment } = cursor.peek();
    if (comment === undefined) throw cursor.expected("a comment, as in `/* … */`");
    if (word === "doc") owner.doc = [owner.doc, docText(comment)].filter(Boolean).join("\n");
    if (word === "rep" || word === "language") owner.members.push(element);
    return true;
  }

  #isAtResult(): boolean {
    const { cursor } = this;
    const { type, word } = cursor.peek();
    const next = cursor.peek(1);
    if (type === "name")
      return next.type !== "name" && !isRelation(next.word) && !["=", ":=", "default", ";", "{"].includes(next.word);
    if (word !== "if") {
      const starts = ["(", "-", "+", "~", "$", "true", "false", "null", "new", "all"];
      return (
        type === "number" || type === "text" || starts.includes(word) || (word === "not" && next.word !== "satisfy")
      );
    }
    const start = cursor.index;
    cursor.next();
    this.expression();
    const isConditional = cursor.word === "?";
    cursor.index = start;
    return isConditional;
  }

  #result(owner: Element): void {
    owner.details.result = this.expression();
    this.cursor.take(";");
    if (this.cursor.word !== "}") throw this.cursor.expected("`}`");
  }

  /** The keyword that the name at this index was meant to be, if one is near. */
  #keywordMeant(index: number): string | undefined {
    const { cursor } = this;
    const { type, value, at } = cursor.peek(index - cursor.index);
    return type === "name" && cursor.file.text[at] !== "'" ? cursor.nearestKeyword(value) : undefined;
  }

  /** Goes on to the end of the member that starts at this index. Gives the fault to report, which may lie earlier. */
  #skipMember(start: number, fault: Fault): Fault {
    const { cursor } = this;
    cursor.index = start;
    let slip: Fault | undefined;
    for (let depth = 0; cursor.peek().type !== "end" && (depth > 0 || cursor.word !== "}"); ) {
      const index = cursor.index;
      const { word, value, at } = cursor.next();
      cursor.file.skipped.add(value);
      // A misspelled keyword is read as a name, so the fault shows only at the token after it.
      const isJustBefore = at < fault.at && cursor.peek().at >= fault.at;
      const isSuspect = index === start || fault.message.startsWith("Expected `");
      const meant =
        isJustBefore && isSuspect && (index === start || !fault.message.endsWith("?")) && this.#keywordMeant(index);
      if (meant && (index === start || this.#mayBeKeyword(index, meant)))
        slip = new Fault(at, `${quote(value)} is no keyword.${hintAt(meant)}`);
      depth += word === "{" ? 1 : word === "}" ? -1 : 0;
      const isOver = word === ";" || (word === "}" && !["then", "else", "until"].includes(cursor.word));
      if (depth === 0 && (isOver || (cursor.end === fault.at && fault.message.endsWith("is missing.")))) break;
    }
    return slip ?? fault;
  }

  /** Whether a keyword can stand at this index, as in `part dfe Pump` or `then sned x`. A name could as well. */
  #mayBeKeyword(index: number, meant: string): boolean {
    const before = this.cursor.peek(index - 1 - this.cursor.index);
    return (
      before.type === "keyword" && this.cursor.peek().type !== "sign" && (meant.length > 2 || this.cursor.isAtName)
    );
  }
}

const adviceOnKeyword = ({ name }: Element): string =>
  name === undefined ? " A keyword is a name only in single quotes." : "";

/** A comment's text without the margin of stars. */
function docText(comment: string): string {
  return comment
    .split("\n")
    .map((line) => line.trim().replace(/^\*+ ?/, ""))
    .join("\n")
    .trim();
}
