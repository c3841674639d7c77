import { VIEWS, view } from "../state/diagram.ts";
import { placeOfPart, placeWith, UNFRAMED } from "../state/links.ts";
import { go, type Place, place } from "../state/place.ts";
import { revisions, type Shown } from "../state/shown.ts";
import { Downloads } from "./downloads.tsx";
import { Link } from "./link.tsx";

const DEPTHS = ["2", "3", "4"];

export function Toolbar({ shown }: { shown: Shown }) {
  const { part, model, tree } = shown;
  const above = tree.upFrom(part).slice(1).reverse();
  const kept = (revisions.value.value ?? []).map(({ revision, created_at }): Option => {
    return [String(revision), `${revision} · ${whenText(new Date(created_at))}`];
  });
  const others = kept.filter(([revision]) => revision !== String(shown.revision));
  return (
    <div class="toolbar">
      <h2 id="path">
        {above.map(({ id, name }) => (
          <span key={id} class="quiet">
            <Link to={placeOfPart(id)}>{name}</Link>.
          </span>
        ))}
        {part.name} {part.label && part.label !== part.name && <small class="quiet">{part.label}</small>}
      </h2>
      <Downloads />
      <div class="controls">
        <nav class="tabs" aria-label="Views">
          {Object.entries(VIEWS).map(([key, title]) => (
            <Link key={key} to={placeWith({ view: key, ...UNFRAMED })} isCurrent={key === view.value}>
              {title}
            </Link>
          ))}
        </nav>
        {view.value === "system" && (
          <Choice label="Levels" of="depth" none="1" options={DEPTHS.map((depth) => [depth, depth])} />
        )}
        <Choice label="Revision" of="revision" none={`latest (${model.revision})`} options={kept} />
        <Choice label="Compare with" of="compare" none="nothing" options={others} also={{ panel: undefined }} />
      </div>
    </div>
  );
}

/** The time if it was today, and else the day. */
function whenText(date: Date): string {
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, isToday ? { timeStyle: "short" } : { month: "short", day: "numeric" });
}

type Option = [value: string, text: string];

interface ChoiceProps {
  label: string;
  /** The key of the address that it sets. */
  of: keyof Place;
  /** What it says while the address lacks that key. */
  none: string;
  options: Option[];
  also?: Place;
}

function Choice({ label, of, none, options, also }: ChoiceProps) {
  const chosen = place.value[of] ?? "";
  const isListed = chosen === "" || options.some(([value]) => value === chosen);
  const all: Option[] = [["", none], ...options, ...(isListed ? [] : [[chosen, chosen] as Option])];
  return (
    <span class="choice">
      <label for={of}>{label}</label>
      <select
        id={of}
        value={chosen}
        onChange={({ currentTarget }) => go(placeWith({ ...also, [of]: currentTarget.value }))}
      >
        {all.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </span>
  );
}
