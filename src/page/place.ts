import { make } from "./dom.ts";

/** All that decides what the page shows. It lives in the address, so every view has a URL. */
export type Place = Partial<Record<"project" | "part" | "view" | "revision" | "compare" | "focus", string>>;

export function here(): Place {
  return Object.fromEntries(new URLSearchParams(location.search));
}

export function addressOf(changes: Place): string {
  const entries = Object.entries({ ...here(), focus: undefined, ...changes }).filter(([, value]) => value);
  return `?${new URLSearchParams(entries as string[][])}`;
}

export function go(address: string): void {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function linkTo(changes: Place, isCurrent: boolean, ...children: (Node | string)[]): HTMLAnchorElement {
  return make(
    "a",
    { className: "entry", href: addressOf(changes), ariaCurrent: isCurrent ? "page" : null },
    ...children,
  );
}
