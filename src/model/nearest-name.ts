import { distance } from "fastest-levenshtein";
import { quote } from "./diagnostic.ts";

// 100,000 wrong names among 100,000 right ones must not cost their product.
const MOST_COMPARED_CHARACTERS = 20_000_000;

/** Returns a function that words a hint for a wrong name: ` Did you mean "idle"?`, or nothing. */
export function suggestFrom(
  names: () => Iterable<string>,
  mostEdits = Number.POSITIVE_INFINITY,
): (wrong: string) => string {
  let budget = MOST_COMPARED_CHARACTERS;
  return (wrong) => {
    let nearest: string | undefined;
    let least = mostEdits + 1;
    for (const name of names()) {
      if (budget < 0) return "";
      budget -= name.length * Math.ceil(wrong.length / 32);
      // A name that is not well formed is the placeholder of one that could not be read.
      if (!name.isWellFormed()) continue;
      const edits = distance(wrong, name);
      if (edits >= least) continue;
      nearest = name;
      least = edits;
    }
    return nearest === undefined ? "" : ` Did you mean ${quote(nearest)}?`;
  };
}
