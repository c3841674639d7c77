import { type Diagnostic, warning } from "../../model/diagnostic.ts";
import type { DiagramSource } from "./diagram.ts";
import { HIDDEN_COLON, HIDDEN_SEMICOLON } from "./plain-text.ts";

const ALIASED_PSEUDO_STATE = /^(\s*state\s+"[^"]*"\s+as\s+([^\s<]+))\s*<<(choice|fork|join)>>$/i;
const NOTE = /^\s*note\s+(?:left|right) of\s/i;
/** The statements that are no transition, description or note. */
const HAS_NO_TEXT = /^\s*(?:%%|#|(?:classDef|style|click|accTitle|accDescr)\b|state\s)/i;
/** The colon before a text. Three of them go before a class. */
const TEXT_COLON = /(?<!:):(?!:)/;

type Warn = (at: number, message: string) => void;

/**
 * Rewrites the lines of a state diagram that Mermaid would misread, though their meaning is plain. Every offset stays.
 * `kinds` holds what was taken off the text: by id, the kind of a choice, fork or join that has an alias.
 */
export function mendStatements(
  { text, positionOf }: DiagramSource,
  diagnostics: Diagnostic[],
): { text: string; kinds: Map<string, string> } {
  const kinds = new Map<string, string>();
  // Front matter is YAML, and stays as it is.
  const start = Math.max(0, text.search(/^[ \t]*stateDiagram/m));
  let isInNote = false;

  function mend(line: string, offset: number): string {
    const warn: Warn = (at, message) => {
      diagnostics.push(warning("mermaid", [], message, positionOf(start + offset + at)));
    };
    isInNote = isInNote ? !/\bend note\b/i.test(line) : NOTE.test(line) && !line.includes(":");
    if (isInNote) return line;
    const [, declaration, id = "", kind = ""] = ALIASED_PSEUDO_STATE.exec(line) ?? [];
    if (declaration) {
      kinds.set(id, kind.toLowerCase());
      warn(line.search(/\S/), `Mermaid takes no alias on a ${kind}, and would draw two states. It was read as one.`);
    }
    const kept = declaration ?? (HAS_NO_TEXT.test(line) ? line : withHiddenPunctuation(line, warn));
    // Mermaid refuses spaces after some statements, so they go behind a line break.
    return kept.length < line.length ? `${kept}\n`.padEnd(line.length) : kept;
  }
  return { text: text.slice(0, start) + text.slice(start).replace(/[^\n]+/g, mend), kinds };
}

/** The line without a comment or a last semicolon, and with each `;` and `:` hidden that would end its text. */
function withHiddenPunctuation(line: string, warn: Warn): string {
  if (!/[:;]/.test(line)) return line;
  const uncommented = line.replace(/\s%%(?!\{).*/, "").trimEnd();
  // An entity ends in a semicolon of its own.
  const hidden = uncommented.replace(/#\w+;|;/g, (found) => (found === ";" ? HIDDEN_SEMICOLON : found));
  const isEnded = hidden.endsWith(HIDDEN_SEMICOLON) && !/&\w+;$/.test(uncommented.slice(-12));
  const statement = isEnded ? hidden.slice(0, -1).trimEnd() : hidden;

  const textStart = statement.search(TEXT_COLON) + 1 || statement.length;
  const semicolon = statement.indexOf(HIDDEN_SEMICOLON);
  const holdsTwoStatements = semicolon >= 0 && (semicolon < textStart || statement.includes("-->", semicolon));
  if (holdsTwoStatements) return line;
  if (semicolon >= 0)
    warn(
      semicolon,
      "Mermaid ends a text at `;`, and draws the rest as states. It was read as text. Write #59; for it.",
    );

  const head = statement.slice(0, textStart);
  const text = statement.slice(textStart);
  // `a --> b :` has no label, and neither has `a --> b : %% later`.
  if (text === "" && head.endsWith(":")) return head.slice(0, -1).trimEnd();
  const colon = text.search(NOTE.test(line) ? /:/ : /(?<!:)::(?!:)|:$/);
  if (colon < 0) return statement;
  warn(textStart + colon, "Mermaid refuses this `:` in a text. It was read as text. Write #58; for it.");
  return head + text.replaceAll(":", HIDDEN_COLON);
}
