import { distance } from "fastest-levenshtein";
import { quote } from "./diagnostic.ts";

// 100,000 wrong names among 100,000 right ones must not cost their product.
const MOST_COMPARED_CHARACTERS = 20_000_000;
const MOST_EDITS = 3;
const CHARACTERS_AN_EDIT = 3;

/** Returns a function that words a hint for a wrong name: ` Did you mean "idle"?`, or nothing if no name is near. */
export function suggestFrom(names: () => Iterable<string>, mostEdits = MOST_EDITS): (wrong: string) => string {
  const nearest = nearestOf(names, mostEdits);
  return (wrong) => hintAt(nearest(wrong));
}

export function hintAt(name: string | undefined): string {
  return name === undefined ? "" : ` Did you mean ${quote(name)}?`;
}

/** Returns a function that gives the name that a wrong one was meant to be, if one is near. */
export function nearestOf(
  names: () => Iterable<string>,
  mostEdits = MOST_EDITS,
): (wrong: string) => string | undefined {
  let budget = MOST_COMPARED_CHARACTERS;
  return (wrong) => {
    const written = wrong.toLowerCase();
    let nearest: string | undefined;
    let least = mostEdits + 1;
    for (const name of names()) {
      if (budget < 0) return undefined;
      budget -= name.length * Math.ceil(wrong.length / 32);
      // A name that is not well formed is the placeholder of one that could not be read.
      if (name === "" || name === wrong || !name.isWellFormed()) continue;
      const whole = name.toLowerCase();
      // A bare name may have been meant for the end of a path. It loses a tie with a whole name.
      const end = whole.slice(whole.lastIndexOf(".") + 1);
      const edits = Math.min(typos(written, whole, least), end === whole ? least : typos(written, end, least) + 0.5);
      if (edits >= least) continue;
      nearest = name;
      least = edits;
    }
    return nearest;
  };
}

/**
 * How many slips turn one text into the other. It is infinite where too little of either would be left, or where their
 * lengths differ by `most` or more.
 */
function typos(a: string, b: string, most: number): number {
  if (Math.abs(a.length - b.length) >= most) return Number.POSITIVE_INFINITY;
  const edits = distance(a, b);
  if (edits === 2 && isSwap(a, b)) return 1;
  const length = Math.max(a.length, b.length);
  const allowed = length === 2 ? 1 : Math.floor(length / CHARACTERS_AN_EDIT);
  return edits <= allowed ? edits : Number.POSITIVE_INFINITY;
}

/** Whether two different texts differ only in the order of two neighbouring characters. */
function isSwap(a: string, b: string): boolean {
  let at = 0;
  while (a[at] === b[at]) at++;
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}
