import type { Value } from "../../../model/values.ts";
import { RESERVED_WORDS } from "../reserved-words.ts";

const ESCAPES: Record<string, string> = { "\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r", "'": "'", "\\": "\\" };

export function spellName(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name) && !RESERVED_WORDS.has(name)) return name;
  return `'${name.replace(/[\b\t\n\f\r'\\]/g, (character) => `\\${ESCAPES[character]}`)}'`;
}

const LARGEST_INTEGER = 2 ** 31 - 1;

export function spellValue(value: Value): string {
  if (typeof value === "string")
    return `"${value.replace(/[\b\t\n\f\r"\\]/g, (character) => `\\${ESCAPES[character] ?? character}`)}"`;
  // The pilot implementation refuses a whole number of more than 32 bits.
  return typeof value === "number" && Math.abs(value) > LARGEST_INTEGER ? value.toExponential() : String(value);
}

/** Line breaks of every kind, and other characters that an editor does not show. */
const UNSEEN = /[\p{Cc}\u2028\u2029\uffff]+/gu;

export function spellComment(text: string): string {
  return `// ${text.replace(UNSEEN, " ")}`.trimEnd();
}

/** A doc has no escapes, so a space keeps the text from ending it. */
export function spellDoc(text: string): string[] {
  const lines = text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => line.replace(UNSEEN, " ").replaceAll("*/", "* /"));
  if (lines.length === 1) return [`doc /* ${lines[0]} */`];
  return ["doc /*", ...lines.map((line) => ` * ${line}`.trimEnd()), " */"];
}
