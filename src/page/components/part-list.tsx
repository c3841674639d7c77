import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Part } from "../api/shapes.ts";
import { placeOfPart } from "../state/links.ts";
import { isListOpen, uncoverDiagram } from "../state/part-list.ts";
import type { Shown } from "../state/shown.ts";
import { counted } from "../wording.ts";
import { Icon } from "./icon.tsx";
import { Link } from "./link.tsx";

const MOST_MATCHES = 200;

/** The part tree, opened down to the part that is shown, or the parts that match the search. */
export function PartList({ shown: { tree, part: current, removed } }: { shown: Shown }) {
  const search = useSignal("");
  const opened = useSignal<ReadonlySet<string>>(new Set());
  useLayoutEffect(() => {
    opened.value = new Set([...opened.value, ...tree.upFrom(current).map(({ id }) => id)]);
  }, [current.id]);
  const list = useRef<HTMLElement>(null);
  // The part has no entry until the branches above it have opened.
  const isUnfolded = tree.upFrom(current).every(({ id }) => id === current.id || opened.value.has(id));
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [current.id, isUnfolded, isListOpen.value, search.value === ""]);

  function toggle({ id }: Part): void {
    const ids = new Set(opened.value);
    if (!ids.delete(id)) ids.add(id);
    opened.value = ids;
  }

  function link(part: Part, text: string) {
    // Two models can have roots of one name.
    const isRootsName = tree.upFrom(part).at(-1)?.name === part.model;
    const namesModel = !isRootsName && (part.parent_id === null || text === part.path);
    const title = namesModel ? `${part.model}: ${text}` : text;
    return (
      <Link
        class="entry"
        to={placeOfPart(part.id)}
        isCurrent={part.id === current.id}
        title={part.label ?? undefined}
        onFollow={uncoverDiagram}
      >
        {removed.has(part.id) ? <del>{title}</del> : title}
      </Link>
    );
  }

  function branch(part: Part) {
    const children = tree.childrenOf(part);
    const isExpanded = children.length > 0 && opened.value.has(part.id);
    return (
      <li key={part.id}>
        <div class="row">
          {children.length > 0 && (
            <button
              type="button"
              class="plain"
              aria-expanded={isExpanded}
              aria-label={`Parts of ${part.name}`}
              onClick={() => toggle(part)}
            >
              <Icon name={isExpanded ? "down" : "right"} />
            </button>
          )}
          {link(part, part.name)}
        </div>
        {isExpanded && <ul>{children.map(branch)}</ul>}
      </li>
    );
  }

  const wanted = search.value.trim().toLowerCase();
  const matches =
    wanted && tree.parts.filter(({ path, label }) => `${path}\n${label ?? ""}`.toLowerCase().includes(wanted));
  return (
    <nav
      ref={list}
      aria-label="Parts"
      class="parts"
      hidden={!isListOpen.value}
      onKeyDown={({ key }) => key === "Escape" && uncoverDiagram()}
    >
      <input
        id="search"
        type="search"
        placeholder="Search parts"
        aria-label="Search parts"
        value={search.value}
        onInput={({ currentTarget }) => {
          search.value = currentTarget.value;
        }}
      />
      <ul id="tree">
        {matches
          ? matches.slice(0, MOST_MATCHES).map((part) => <li key={part.id}>{link(part, part.path)}</li>)
          : tree.childrenOf().map(branch)}
      </ul>
      {matches && (
        <p class="quiet" role="status">
          {counted(matches.length, "part")} found.
          {matches.length > MOST_MATCHES && ` These are the first ${MOST_MATCHES}.`}
        </p>
      )}
    </nav>
  );
}
