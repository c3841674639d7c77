import { quote } from "../model/diagnostic.ts";

const MOST_NAMED = 3;

/** What a format cannot hold: one sentence for each kind, with the first few places. */
export class Losses {
  readonly #places = new Map<string, Set<string>>();

  add(sentence: string, ...lists: (string | readonly string[])[]): void {
    const places = lists.flat();
    if (places.length === 0) return;
    const known = this.#places.get(sentence) ?? new Set();
    for (const place of places) known.add(place);
    this.#places.set(sentence, known);
  }

  list(): string[] {
    return Array.from(this.#places, ([sentence, places]) => {
      const named = [...places].slice(0, MOST_NAMED).map((place) => quote(place));
      const more = places.size > MOST_NAMED ? ` and ${places.size - MOST_NAMED} more` : "";
      return `${sentence}: ${named.join(", ")}${more}.`;
    });
  }
}
