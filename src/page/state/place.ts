import { signal } from "@preact/signals";
import { mayAskAgain } from "../api/token.ts";

const QUERY_KEYS = [
  "project",
  // A part's id or path.
  "part",
  // `state`, `action`, `system` with `depth`, or `tables` with `table`.
  "view",
  "depth",
  "table",
  // The ids, with commas, of what the user has folded and unfolded in the diagram, and of the element near which it is cut.
  "fold",
  "unfold",
  "near",
  // The revision that is shown, and the one that it is compared with. A comparison or a run always names its own.
  "revision",
  "compare",
  // `findings`, `changes` or `run`.
  "panel",
  // `timeline` shows a run as one, in place of its sequence diagram.
  "chart",
  // The id of the selected element, and the entry of a list that led to it.
  "focus",
  "about",
] as const;
/** These follow the `#`. A run can be longer than a request's line may be, and a fragment is not sent. */
const FRAGMENT_KEYS = [
  // The id of the part that runs.
  "on",
  // A condition to search for. `from` is `alone` for the part's own start, or `here`. Without it the whole system is searched.
  "ask",
  "from",
  // The guards that are set for the next step, as JSON.
  "guards",
  // The finding or scenario that the run shows.
  "plays",
  // The path, from the part that runs, of the rule that the run breaks. And the index of the step from which it repeats.
  "rule",
  "loop",
  // The scenario whose steps the run has, and the id of its part.
  "scenario",
  "owner",
  // How many steps are taken, and all steps as JSON.
  "step",
  "run",
] as const;

/** All that decides what the page shows. It lives in the address, so every view has a URL. */
export type Place = Partial<Record<(typeof QUERY_KEYS | typeof FRAGMENT_KEYS)[number], string>>;

function placeInAddress(): Place {
  const entries = [location.search, location.hash].flatMap((text) => [...new URLSearchParams(text.slice(1))]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

export const place = signal(placeInAddress());

export function addressOf(to: Place): string {
  const write = (keys: readonly (keyof Place)[]): string =>
    String(new URLSearchParams(keys.flatMap((key) => (to[key] ? [[key, to[key]]] : []))));
  const fragment = write(FRAGMENT_KEYS);
  return `?${write(QUERY_KEYS)}${fragment && `#${fragment}`}`;
}

export function go(to: Place): void {
  mayAskAgain();
  history.pushState(null, "", addressOf(to));
  place.value = placeInAddress();
}

/** Goes there without a new entry in the browser's history. */
export function replace(to: Place): void {
  history.replaceState(null, "", addressOf(to));
  place.value = placeInAddress();
}

addEventListener("popstate", () => {
  place.value = placeInAddress();
});
