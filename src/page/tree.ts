import type { Part } from "./client.ts";
import { byId, fill, make } from "./dom.ts";
import { linkTo } from "./place.ts";

const MOST_MATCHES = 200;
const opened = new Set<string>();
let revealed: Part | undefined;

/** The part tree, opened down to the selected part, or the parts that match the search. */
export function showTree(parts: readonly Part[], selected: Part | undefined): void {
  const search = byId<HTMLInputElement>("search").value.trim().toLowerCase();
  const link = (part: Part, text: string): HTMLElement => {
    // Revision numbers mean something only within one model.
    const revisions = part.model === selected?.model ? {} : { revision: undefined, compare: undefined };
    return Object.assign(linkTo({ part: part.id, view: undefined, ...revisions }, part === selected, text), {
      title: part.label ?? "",
    });
  };

  if (search) {
    const matches = parts.filter(({ path, label }) => `${path}\n${label ?? ""}`.toLowerCase().includes(search));
    const rows = matches.slice(0, MOST_MATCHES).map((part) => make("li", {}, link(part, part.path)));
    const rest =
      matches.length === 0
        ? "No part matches."
        : matches.length > MOST_MATCHES && `${matches.length - MOST_MATCHES} more match.`;
    fill(byId("tree"), ...rows, ...(rest ? [make("li", { className: "quiet" }, rest)] : []));
    return;
  }

  const byPartId = new Map(parts.map((part) => [part.id, part]));
  const children = new Map<string | null, Part[]>();
  for (const part of parts) children.get(part.parent_id)?.push(part) ?? children.set(part.parent_id, [part]);
  for (let part = selected?.id === revealed?.id ? undefined : selected; part; part = byPartId.get(part.parent_id ?? ""))
    opened.add(part.id);
  revealed = selected;

  function row(part: Part): HTMLElement {
    const below = children.get(part.id);
    const isOpen = opened.has(part.id);
    const onclick = (): void => {
      if (!opened.delete(part.id)) opened.add(part.id);
      showTree(parts, selected);
    };
    const toggle = below
      ? make(
          "button",
          { ariaExpanded: String(isOpen), ariaLabel: `Parts of ${part.name}`, onclick },
          isOpen ? "▾" : "▸",
        )
      : make("span");
    const name = part.parent_id === null && part.model !== part.name ? `${part.model}: ${part.name}` : part.name;
    return make(
      "li",
      {},
      make("div", { className: "row" }, toggle, link(part, name)),
      ...(below && isOpen ? [make("ul", {}, ...below.map(row))] : []),
    );
  }
  fill(byId("tree"), ...(children.get(null) ?? []).map(row));
}
