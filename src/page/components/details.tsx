import { useLayoutEffect, useRef } from "preact/hooks";
import type { Fields, Value, ViewElement } from "../api/shapes.ts";
import { sharersOf } from "../picture/read-picture.ts";
import { elements, type Listed } from "../state/diagram.ts";
import { placeWith } from "../state/links.ts";
import { picture, toggleNear } from "../state/picture.ts";
import { place, replace } from "../state/place.ts";
import { selection } from "../state/selection.ts";
import { dataText, spaced, valueText } from "../wording.ts";
import { Badge } from "./badge.tsx";
import { Edit } from "./edit.tsx";
import { Icon } from "./icon.tsx";
import { Link } from "./link.tsx";

const GAP = 8;
/** The heading says these, or they say nothing to a reader. */
const UNLISTED = /^(id|name|doc|source|target|state_type|change|before|.*_ids?)$/;
const LABELS: Record<string, string> = {
  parent_part: "part",
  parent_state: "inside",
  parent_action: "inside",
  trigger_text: "fires on",
};

function asText(write: (value: Value) => string, between: string): (given: unknown) => string | undefined {
  return (given) => (given === undefined ? undefined : [given as Value].flat().map(write).join(between));
}

/** The fields that hold data or code, which are shown as a model writes them. */
const DATA_TEXTS: Record<string, ReturnType<typeof asText>> = {
  initial: asText(dataText, ""),
  values: asText(dataText, ", "),
  range: asText(dataText, " to "),
  sets: asText(String, "\n"),
  entry_sets: asText(String, "\n"),
  exit_sets: asText(String, "\n"),
};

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
    // In a narrow window the reason for a missing mark may be far from the entry.
    if (note) section.current?.scrollIntoView({ block: "nearest" });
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
  const isRepeat = (key: string): boolean =>
    key === "sets" ? "do" in element : element[key] === (key === "kind" ? noun : key === "action_type" && element.name);
  const says = (key: string): boolean => (key === "initial" || Boolean(element[key])) && !isRepeat(key);
  const shownValue = (key: string, fields?: Fields): unknown =>
    DATA_TEXTS[key]?.(fields?.[key]) ?? nameFor(fields?.[key]);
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
                <Edit before={shownValue(key, before)} after={shownValue(key, element)} />
              ) : (
                valueText(shownValue(key, element))
              )}
            </dd>
          </div>
        ))}
      </dl>
      {["states", "actions", "parts"].includes(list) && place.value.near !== element.id && (
        <p>
          <button type="button" title="Only what is near (o)" onClick={() => toggleNear(element.id)}>
            Show only what is near
          </button>
        </p>
      )}
      <Sharers
        id={element.id}
        title={list === "variables" ? "The part's other variables" : "The same arrow stands for"}
      />
    </>
  );
}

/** A click on a shared arrow, or on a note of variables, selects its first record. These links lead to the others. */
function Sharers({ id, title }: { id: string; title: string }) {
  const drawing = picture.value.value;
  const others = (drawing ? sharersOf(drawing, id) : []).flatMap(
    (each) => elements.value.value?.get(each)?.element ?? [],
  );
  if (others.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul>
        {others.map((other) => (
          <li key={other.id}>
            <Link class="entry" to={placeWith({ focus: other.id })}>
              {titleOf(other)} <span class="quiet">{String(other.trigger ?? other.item_kind ?? "")}</span>
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}
