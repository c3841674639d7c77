import { useLayoutEffect, useRef } from "preact/hooks";
import type { ViewElement } from "../api/shapes.ts";
import { elements, type Listed } from "../state/diagram.ts";
import { placeWith } from "../state/links.ts";
import { replace } from "../state/place.ts";
import { selection } from "../state/selection.ts";
import { spaced, valueText } from "../wording.ts";
import { Badge } from "./badge.tsx";
import { Edit } from "./edit.tsx";
import { Icon } from "./icon.tsx";

const GAP = 8;
/** The heading says these, or they say nothing to a reader. */
const UNLISTED = /^(id|name|doc|source|target|state_type|change|before|.*_ids?)$/;
const LABELS: Record<string, string> = { parent_part: "part", parent_state: "inside", parent_action: "inside" };

/** The selected element's `doc` and fields, or why nothing is marked. */
export function Details() {
  const { listed, note } = selection.value ?? {};
  const section = useRef<HTMLElement>(null);
  // Beside the diagram it takes its room from the list above, and must not cover the entry that was chosen there.
  useLayoutEffect(() => {
    const list = section.current?.parentElement?.querySelector(".panel");
    const entry = list?.querySelector(".cards [aria-current]");
    const covered = list && entry ? entry.getBoundingClientRect().bottom - list.getBoundingClientRect().bottom : 0;
    if (covered > 0) list?.scrollBy({ top: covered + GAP });
  }, [listed, note]);
  return (
    <section ref={section} id="details" class="details" aria-label="Selection" aria-live="polite">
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
  const { before, change, doc } = element;
  const isEdited = (key: string): boolean => before !== undefined && valueText(before[key]) !== valueText(element[key]);
  const says = (key: string): boolean => Boolean(element[key]) && !(key === "kind" && element[key] === noun);
  const keys = Object.keys({ ...element, ...before }).filter(
    (key) => (!UNLISTED.test(key) && (says(key) || isEdited(key))) || (/^(name|doc)$/.test(key) && isEdited(key)),
  );
  return (
    <>
      <h2>
        <small>{noun}</small> {titleOf(element)} {change && <Badge word={change} />}
      </h2>
      {doc && !isEdited("doc") && <p class="doc">{doc}</p>}
      <dl>
        {keys.map((key) => (
          <div key={key}>
            <dt>{LABELS[key] ?? spaced(key.replace(/^is_/, ""))}</dt>
            <dd>
              {isEdited(key) ? (
                <Edit before={nameFor(before?.[key])} after={nameFor(element[key])} />
              ) : (
                valueText(nameFor(element[key]))
              )}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
