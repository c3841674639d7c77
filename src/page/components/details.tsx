import type { ViewElement } from "../api/shapes.ts";
import { elements, type Listed } from "../state/diagram.ts";
import { placeWith } from "../state/links.ts";
import { replace } from "../state/place.ts";
import { selection } from "../state/selection.ts";
import { spaced, valueText } from "../wording.ts";
import { Icon } from "./icon.tsx";

/** The heading says these, or they say nothing to a reader. */
const UNLISTED = /^(id|name|doc|source|target|state_type|.*_ids?)$/;
const LABELS: Record<string, string> = { parent_part: "part", parent_state: "inside", parent_action: "inside" };

/** The selected element's `doc` and fields, or why nothing is marked. */
export function Details() {
  const { listed, note } = selection.value ?? {};
  return (
    <section id="details" class="details" aria-label="Selection" aria-live="polite">
      {(listed || note) && (
        <>
          <button type="button" class="plain" aria-label="Clear the selection" onClick={() => replace(placeWith({}))}>
            <Icon name="close" />
          </button>
          {listed && <Description {...listed} />}
          {note && <p class="quiet">{note}</p>}
        </>
      )}
    </section>
  );
}

/** A value that is the id of another element stands for that element's name. */
function nameFor(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(nameFor);
  return (typeof value === "string" && elements.value.value?.get(value)?.element.name) || value;
}

function titleOf({ name, source, target }: ViewElement): string {
  return name ?? `${nameFor(source)} → ${nameFor(target)}`;
}

function Description({ list, element }: Listed) {
  const noun = spaced(list).replace(/s$/, "");
  const fields = Object.entries(element).filter(
    ([key, value]) => !UNLISTED.test(key) && (value || value === 0) && !(key === "kind" && value === noun),
  );
  return (
    <>
      <h2>
        <small>{noun}</small> {titleOf(element)}
      </h2>
      {element.doc && <p class="doc">{element.doc}</p>}
      <dl>
        {fields.map(([key, value]) => (
          <div key={key}>
            <dt>{LABELS[key] ?? spaced(key.replace(/^is_/, ""))}</dt>
            <dd>{valueText(nameFor(value))}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
