import { byId, fill, make } from "./dom.ts";
import { here, linkTo } from "./place.ts";

interface Finding {
  severity: string;
  message: string;
  part: string;
  part_id: string;
  element_id: string;
  view: string;
}

interface Change {
  change: string;
  kind: string;
  part: string;
  name: string;
  id: string;
  before: Record<string, unknown> | null;
  after: Record<string, unknown> | null;
}

export type Findings = { findings: Finding[]; next: string | null };
export type Changes = { changes: Change[]; next: string | null };

function showList(id: string, title: string, rows: HTMLElement[], hasMore: boolean, ifEmpty: string): void {
  const heading = make("h3", {}, `${title} (${rows.length}${hasMore ? " and more" : ""})`);
  fill(
    byId(id),
    heading,
    rows.length > 0
      ? make("ul", {}, ...rows.map((row) => make("li", {}, row)))
      : make("p", { className: "quiet" }, ifEmpty),
  );
}

const SEVERITIES = ["error", "warning", "note"];

export function showFindings({ findings, next }: Findings): void {
  const rows = findings
    .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .map(({ severity, message, part, part_id, element_id, view }) =>
      linkTo(
        { part: part_id, view, focus: element_id },
        element_id === here().focus,
        make("strong", { className: severity }, `${severity} `),
        make("span", { className: "quiet" }, part),
        make("br"),
        message,
      ),
    );
  showList("findings", "Findings", rows, next !== null, "None in this part or below it.");
}

export function showChanges({ changes, next }: Changes): void {
  const rows = changes.map(({ change, kind, part, name, id, before, after }) => {
    const edited = Object.keys((before && after) ?? {}).filter(
      (key) => !key.endsWith("_ids") && before?.[key] !== after?.[key],
    );
    return linkTo(
      { part, view: kind === "state" || kind === "transition" ? "state" : "action", focus: id },
      id === here().focus,
      make("strong", { className: change }, `${change} `),
      make("span", { className: "quiet" }, part),
      make("br"),
      `${kind.replace("_", " ")} ${name}`,
      ...edited.map((key) =>
        make(
          "div",
          { className: "quiet" },
          `${key}: ${JSON.stringify(before?.[key])} → ${JSON.stringify(after?.[key])}`,
        ),
      ),
    );
  });
  showList("changes", "Changes in the model", rows, next !== null, "The two revisions have the same records.");
}
