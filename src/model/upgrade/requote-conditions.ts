import type { TypeDefinition } from "../bundle.ts";
import { parseExpression } from "../code/parse.ts";
import { CodeFault, inQuotes } from "../code/tokens.ts";
import { isArithmetic } from "../code/tree.ts";

// Up to encoding 2, a condition had no arithmetic, and a name was any run of characters but spaces and "=().!&|.
const NAME = String.raw`(?:"(?:[^"\\]|\\.)*"|[^\s"=().!&|]+)`;
const NAMES = new RegExp(NAME, "gsu");
const DOTTED_NAMES = new RegExp(String.raw`${NAME}(?:\s*\.\s*${NAME})*`, "gsu");

/** Whether today's language takes the text for the same names. `half-open` reads as a sum, and still names a state. */
function keepsItsMeaning(dotted: string): boolean {
  if (/^not$/i.test(dotted)) return true;
  try {
    const tree = parseExpression(dotted);
    const isSum = isArithmetic(tree.op) || tree.op === "literal";
    return tree.op === "name" || (isSum && !/[\s"']/.test(dotted));
  } catch (thrown) {
    if (thrown instanceof CodeFault) return false;
    throw thrown;
  }
}

function requote(condition: string): string {
  return condition.replace(DOTTED_NAMES, (dotted) =>
    keepsItsMeaning(dotted) ? dotted : dotted.replace(NAMES, (name) => (name.startsWith('"') ? name : inQuotes(name))),
  );
}

/** Puts names in quotes only where they need them now, so that the same upload still has the same hash. */
export function requoteConditions({ guards, rules = [] }: TypeDefinition): void {
  for (const guard of guards) if (guard.holds_when) guard.holds_when = requote(guard.holds_when);
  for (const rule of rules) {
    if (rule.never) rule.never = requote(rule.never);
    if (rule.always_reachable) rule.always_reachable = requote(rule.always_reachable);
  }
}
