import type { Change, Fields } from "../api/shapes.ts";
import type { View } from "../state/diagram.ts";
import { shown } from "../state/shown.ts";
import { spaced, valueText } from "../wording.ts";
import { Badge } from "./badge.tsx";
import { Edit } from "./edit.tsx";
import { ElementLink } from "./element-link.tsx";

/** The view that has each kind of thing. The rest are looked for among the states. */
const VIEW_OF_KIND: Record<string, View> = {
  action: "action",
  control_node: "action",
  succession: "action",
  sequence: "action",
  item_flow: "action",
  item_kind: "system",
  part: "system",
  port: "system",
  connection: "system",
};

export function ChangeEntry({ change, kind, element_id, part, part_id, name, before, after }: Change) {
  const own = shown.value?.tree.get(part_id);
  // A part's box is drawn inside its parent.
  const where = kind === "part" ? (own?.parent_id ?? part_id) : part_id;
  const view = VIEW_OF_KIND[kind] ?? (own?.has_actions && !own.has_states ? "action" : "state");
  // An item flow is drawn as an arrow for each pair of actions. Those have ids of their own, and are found by its name.
  const focus = kind === "item_flow" ? name : (element_id ?? part_id);
  return (
    <ElementLink part={where} view={view} focus={focus} about={`${kind}:${name}`}>
      <Badge word={change} /> <span class="quiet">{part}</span>
      <span class="text">
        {spaced(kind)} <strong>{name}</strong>
      </span>
      {Object.keys(after ?? before ?? {}).map((field) => (
        <span key={field} class="text quiet">
          <Field field={field} before={before} after={after} />
        </span>
      ))}
    </ElementLink>
  );
}

function Field({ field, before, after }: { field: string; before: Fields | null; after: Fields | null }) {
  if (!before || !after) return `${spaced(field)}: ${valueText((before ?? after)?.[field])}`;
  // The values of `code` are digests, which say nothing to a reader.
  if (field === "code" && before.code && after.code) return "Its code was edited.";
  return (
    <>
      {spaced(field)}: <Edit before={before[field]} after={after[field]} />
    </>
  );
}
