import { getNodeValue, type Node, type ParseErrorCode, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { type Diagnostic, error, quote } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { type Document, positionsIn } from "./document.ts";
import { findMembers, type IsKnown, memberRecaller } from "./known-members.ts";
import { type JsonMeasures, measureJson } from "./measure-json.ts";
import { pathFinder, type ValueVisitor } from "./path-finder.ts";
import type { ScalarSource } from "./scalar-source.ts";

const LENIENT = { allowTrailingComma: true };

/** JSON, with or without comments and trailing commas. `isKnown` makes it faster, and changes no result. */
export function parseJson(
  text: string,
  limits: Limits,
  diagnostics: Diagnostic[],
  isKnown?: IsKnown,
): Document | undefined {
  const measures = measureJson(text, limits, diagnostics, isKnown && memberRecaller(text, isKnown));
  if (!measures) return undefined;
  const locate = pathFinder(text, (visitor) => visitValues(text, visitor));
  const quick = isKnown && parseNewMembers(text, measures, isKnown);
  if (quick) return { ...quick, locate };

  let value = parseStrictly(text);
  if (value === undefined) {
    if (!checkSyntax(text, diagnostics)) return undefined;
    // By way of the tree, since jsonc-parser's own `parse` would lose a key `__proto__`.
    value = getNodeValue(parseTree(text, [], LENIENT) as Node);
  }
  // Both parsers keep the last of two equal keys and say nothing.
  if (countKeys(value) !== measures.keys) reportRepeatedKeys(text, diagnostics);
  return { value, locate };
}

/** Gives nothing for a text with any fault or leniency. */
function parseNewMembers(text: string, measures: JsonMeasures, isKnown: IsKnown): Omit<Document, "locate"> | undefined {
  const { shortened, keysLeftOut, restore } = findMembers(text, measures.members, isKnown);
  const value = parseStrictly(shortened);
  const hashOf = value && countKeys(value) === measures.keys - keysLeftOut ? restore(value) : undefined;
  return hashOf && { value, hashOf };
}

function parseStrictly(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Only the first error is told: the rest would follow from the parser's guess at what was meant. */
function checkSyntax(text: string, diagnostics: Diagnostic[]): boolean {
  const stop = new Error("The first syntax error ends the visit.");
  const onError = (code: ParseErrorCode, offset: number): never => {
    const cause = printParseErrorCode(code).replace(/(?<=[a-z])(?=[A-Z])/g, " ");
    const where = offset >= text.trimEnd().length ? " at the end of the text. Is the file cut short?" : ".";
    diagnostics.push(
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

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  let keys = 0;
  if (Array.isArray(value)) for (const entry of value) keys += countKeys(entry);
  else for (const key in value) keys += 1 + countKeys((value as Record<string, unknown>)[key]);
  return keys;
}

function reportRepeatedKeys(text: string, diagnostics: Diagnostic[]): void {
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
          diagnostics.push(
            error("duplicate-name", [...parentPath(), key], `The key ${quote(key)} stands twice.`, position),
          );
        }
      },
    },
    LENIENT,
  );
}

function visitValues(text: string, visitor: ValueVisitor): void {
  const open: { step: string | number; keyOffset?: number }[] = [];
  const enter = (offset: number, source?: () => ScalarSource): void => {
    const parent = open.at(-1);
    if (typeof parent?.step === "number") parent.step++;
    visitor.enter(parent?.step, parent?.keyOffset ?? offset, source);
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
      onLiteralValue(value, offset, length) {
        const source = (): ScalarSource => ({ value, start: offset + 1, end: offset + length - 1, quote: '"' });
        enter(offset, typeof value === "string" ? source : undefined);
        visitor.leave();
      },
    },
    LENIENT,
  );
}
