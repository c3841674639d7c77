import type { Finding } from "../api/shapes.ts";
import { placeOfPart } from "../state/links.ts";
import { findings } from "../state/lists.ts";
import { place } from "../state/place.ts";
import { Link } from "./link.tsx";
import { PagedEntries } from "./paged-entries.tsx";
import { PlayButton } from "./play-button.tsx";

export function FindingList() {
  return (
    <PagedEntries list={findings} ifEmpty="None in this part or below it.">
      {(finding) => <FindingEntry finding={finding} />}
    </PagedEntries>
  );
}

function FindingEntry({ finding }: { finding: Finding }) {
  const { code, severity, message, name, part, part_id, element_id, view, steps, steps_view_id } = finding;
  // A finding about something that is not drawn has its part's id, so the id alone does not tell them apart.
  const key = `${code}:${name}`;
  const isCurrent = element_id === place.value.focus && key === (place.value.finding ?? key);
  const to = placeOfPart(part_id, { view, focus: element_id, finding: key });
  return (
    <>
      <Link class="entry" to={to} isCurrent={isCurrent}>
        <span class={`badge ${severity}`}>{severity}</span> <span class="quiet">{part}</span>
        <span class="text">{message}</span>
      </Link>
      {steps && steps_view_id && <PlayButton steps={steps} on={steps_view_id} about={part_id} />}
    </>
  );
}
