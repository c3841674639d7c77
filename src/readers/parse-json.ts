import { type ParseErrorCode, printParseErrorCode, stripComments, visit } from "jsonc-parser";
import { type Limits, limitError } from "../records/limits.ts";
import { error, type Fault, quote } from "../records/problem.ts";
import { type Document, positionsIn } from "./document.ts";
import { deepestDocument, mostCollections } from "./document-limits.ts";
import { pathFinder, type ValueVisitor } from "./path-finder.ts";

const LENIENT = { allowTrailingComma: true };

/** JSON, with or without comments and trailing commas. */
export function parseJson(text: string, limits: Limits, faults: Fault[]): Document | undefined {
  const keys = measure(text, limits, faults);
  if (keys === undefined) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    if (!checkSyntax(text, faults)) return undefined;
    value = JSON.parse(strictJson(text));
  }
  // JSON.parse keeps the last of two equal keys and says nothing.
  if (countKeys(value) !== keys) reportRepeatedKeys(text, faults);
  return { value, locate: pathFinder(text, (visitor) => visitValues(text, visitor)) };
}

/** Counts the keys, and refuses a text too deep or too crowded before JSON.parse, which cannot be stopped, sees it. */
function measure(text: string, limits: Limits, faults: Fault[]): number | undefined {
  const [deepest, most] = [deepestDocument(limits), mostCollections(limits)];
  let [keys, depth, collections] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      at = stringEnd(text, at);
    } else if (character === ":") keys++;
    else if (character === "}" || character === "]") depth = Math.max(0, depth - 1);
    else if (character === "/") at = commentEnd(text, at);
    else if ((character === "{" || character === "[") && (++depth > deepest || ++collections > most)) {
      const [limit, what] =
        depth > deepest
          ? (["nesting", "The document is nested too many levels deep"] as const)
          : (["records", "The document holds far more values than a model has records"] as const);
      faults.push(limitError(limits, limit, [], what, positionsIn(text.slice(0, at))(at)));
      return undefined;
    }
  }
  return keys;
}

function stringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let escapes = 0;
    while (text[end - escapes - 1] === "\\") escapes++;
    if (escapes % 2 === 0) return end;
  }
  return text.length;
}

function commentEnd(text: string, start: number): number {
  const closer = { "/": "\n", "*": "*/" }[text[start + 1] as string];
  if (!closer) return start;
  const end = text.indexOf(closer, start + 2);
  return end < 0 ? text.length : end + closer.length - 1;
}

/** Only the first error is told: the rest would follow from the parser's guess at what was meant. */
function checkSyntax(text: string, faults: Fault[]): boolean {
  const stop = new Error("The first syntax error ends the visit.");
  const onError = (code: ParseErrorCode, offset: number): never => {
    const cause = printParseErrorCode(code).replace(/(?<=[a-z])(?=[A-Z])/g, " ");
    const where = offset >= text.trimEnd().length ? " at the end of the text. Is the file cut short?" : ".";
    faults.push(
      error("syntax", [], `This is not valid JSON: ${cause.toLowerCase()}${where}`, positionsIn(text)(offset)),
    );
    throw stop;
  };
  try {
    visit(text, { onError }, LENIENT);
    return true;
  } catch (thrown) {
    if (thrown !== stop) throw thrown;
    return false;
  }
}

/** Without comments and trailing commas. JSON.parse reads this, since jsonc-parser would lose a key `__proto__`. */
function strictJson(text: string): string {
  const pieces: string[] = [];
  let [copied, comma] = [0, -1];
  const close = (offset: number): void => {
    if (comma >= 0 && stripComments(text.slice(comma + 1, offset)).trim() === "") {
      pieces.push(text.slice(copied, comma));
      copied = comma + 1;
    }
    comma = -1;
  };
  const onSeparator = (character: string, offset: number): void => {
    comma = character === "," ? offset : -1;
  };
  visit(text, { onSeparator, onObjectEnd: close, onArrayEnd: close }, LENIENT);
  return stripComments(pieces.join("") + text.slice(copied));
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  let keys = 0;
  if (Array.isArray(value)) for (const entry of value) keys += countKeys(entry);
  else for (const key in value) keys += 1 + countKeys((value as Record<string, unknown>)[key]);
  return keys;
}

function reportRepeatedKeys(text: string, faults: Fault[]): void {
  const open: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: () => void open.push(new Set()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(key, _offset, _length, line, column, parentPath) {
        if (!open.at(-1)?.has(key)) open.at(-1)?.add(key);
        else {
          const position = { line: line + 1, column: column + 1 };
          faults.push(error("duplicate-name", [...parentPath(), key], `The key ${quote(key)} stands twice.`, position));
        }
      },
    },
    LENIENT,
  );
}

function visitValues(text: string, visitor: ValueVisitor): void {
  const open: { step: string | number; keyOffset?: number }[] = [];
  const enter = (offset: number): void => {
    const parent = open.at(-1);
    if (typeof parent?.step === "number") parent.step++;
    visitor.enter(parent?.step, parent?.keyOffset ?? offset);
  };
  const begin = (offset: number, step: string | number): void => {
    enter(offset);
    open.push({ step });
  };
  const end = (): void => {
    open.pop();
    visitor.leave();
  };
  visit(
    text,
    {
      onObjectBegin: (offset) => begin(offset, ""),
      onArrayBegin: (offset) => begin(offset, -1),
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty(step, keyOffset) {
        open[open.length - 1] = { step, keyOffset };
      },
      onLiteralValue(_value, offset) {
        enter(offset);
        visitor.leave();
      },
    },
    LENIENT,
  );
}
