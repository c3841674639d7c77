import { EVENT_ID, type Event, parseEvents, YAMLException } from "js-yaml";
import { type Diagnostic, warning } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { positionsIn } from "./document.ts";
import { deepestDocument } from "./document-limits.ts";

/** Web pages and word processors put these in place of spaces. To YAML they are letters. */
const ODD_SPACES = /[\u00a0\u2000-\u200a\u202f\u3000]/g;
const COMMENTS_OR_ODD_SPACES = new RegExp(`#.*|${ODD_SPACES.source}`, "g");

/** YAML with a plain space for each odd one that indents or separates. Those within a value stay. */
export function withPlainSpaces(text: string, limits: Limits, diagnostics: Diagnostic[]): string {
  if (text.search(ODD_SPACES) < 0) return text;
  const events = eventsOf(text.replace(ODD_SPACES, " "), limits);
  if (!events) return text;

  const pieces: string[] = [];
  const offsets: number[] = [];
  let from = 0;
  function mendUpTo(end: number): void {
    const mend = (found: string, at: number): string => {
      if (found.startsWith("#")) return found;
      offsets.push(from + at);
      return " ";
    };
    pieces.push(text.slice(from, end).replace(COMMENTS_OR_ODD_SPACES, mend));
  }
  for (const event of events) {
    if (event.type !== EVENT_ID.SCALAR || event.valueStart < from) continue;
    mendUpTo(event.valueStart);
    pieces.push(text.slice(event.valueStart, event.valueEnd));
    from = event.valueEnd;
  }
  mendUpTo(text.length);

  const [first] = offsets;
  if (first === undefined) return text;
  const code = text.charCodeAt(first).toString(16).toUpperCase().padStart(4, "0");
  const what = code === "00A0" ? "no-break space" : "special space";
  const more = offsets.length > 1 ? ` So were ${offsets.length - 1} more.` : "";
  const message = `This ${what} (U+${code}) is no space to YAML, but was read as one.${more}`;
  diagnostics.push(warning("odd-space", [], message, positionsIn(text)(first)));
  return pieces.join("");
}

function eventsOf(text: string, limits: Limits): Event[] | undefined {
  try {
    return parseEvents(text, { maxDepth: deepestDocument(limits) });
  } catch (thrown) {
    if (thrown instanceof YAMLException) return undefined;
    throw thrown;
  }
}
