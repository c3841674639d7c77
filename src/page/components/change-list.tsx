import type { Change } from "../api/shapes.ts";
import { placeOfPart } from "../state/links.ts";
import { changes } from "../state/lists.ts";
import { place } from "../state/place.ts";
import { spaced, valueText } from "../wording.ts";
import { Link } from "./link.tsx";
import { PagedEntries } from "./paged-entries.tsx";

export function ChangeList() {
  return (
    <PagedEntries list={changes} ifEmpty="The two revisions have the same records.">
      {(change) => <ChangeEntry {...change} />}
    </PagedEntries>
  );
}

function ChangeEntry({ change, kind, id, part, part_id, name, before, after }: Change) {
  const view = kind === "state" || kind === "transition" ? "state" : "action";
  // An item flow's arrows have ids of their own, and are found by its name.
  const focus = kind === "item_flow" ? name : id;
  const guard = change !== "updated" && (after ?? before)?.guard;
  return (
    <Link
      class="entry"
      to={placeOfPart(part_id, { view, focus })}
      isCurrent={focus === place.value.focus && part_id === place.value.part}
    >
      <span class={`badge ${change}`}>{change}</span> <span class="quiet">{part}</span>
      <span class="text">
        {spaced(kind)} {name} {guard ? `[${guard}]` : ""}
      </span>
      {before && after && <Edits before={before} after={after} />}
    </Link>
  );
}

function Edits({ before, after }: Record<"before" | "after", Record<string, unknown>>) {
  const edited = Object.keys({ ...before, ...after }).filter(
    (key) => key !== "stable_id" && valueText(before[key]) !== valueText(after[key]),
  );
  return edited.map((key) => (
    <span key={key} class="text quiet">
      {key.endsWith("_ids") ? (
        `other ${spaced(key.replace(/_ids$/, "s"))}`
      ) : (
        <>
          {spaced(key)}: <del>{valueText(before[key])}</del> → <ins>{valueText(after[key])}</ins>
        </>
      )}
    </span>
  ));
}
