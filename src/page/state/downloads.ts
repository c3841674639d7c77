import { computed } from "@preact/signals";
import { call, posting, type Query } from "../api/client.ts";
import { type View, view, viewRequest } from "./diagram.ts";
import { diffRequest } from "./diff.ts";
import { pictureRequest } from "./picture.ts";
import { chartRequest } from "./run-chart.ts";
import { shown } from "./shown.ts";
import { tableFilter, tableKind, tableQuery } from "./tables.ts";

interface Source {
  route: string;
  query: Query;
  body?: object;
}

export interface Download extends Source {
  title: string;
  fileName: string;
}

type Format = [title: string, format: string, extension: string];

const SVG: Format = ["SVG", "svg", "svg"];
const MERMAID: Format = ["Mermaid", "mermaid", "mmd"];
const MARKDOWN: Format = ["Markdown", "markdown", "md"];
const TABLE_FILES: Format[] = [["CSV", "csv", "csv"], MARKDOWN];
const SYSML: Format = ["SysML v2", "sysml", "sysml"];
const MACHINES: Format[] = [
  ["SCXML", "scxml", "scxml"],
  ["XState", "xstate", "json"],
  ["XState module", "xstate-js", "mjs"],
  SYSML,
];
const STEMS: Record<View, string> = { state: "states", action: "actions", system: "system", tables: "table" };

/** What can be saved of the part on the page, by the heading under which it is offered. */
export const downloads = computed((): Record<string, Download[]> => {
  if (!shown.value) return {};
  const { part, model } = shown.value;
  const stem = `${part.path}-${STEMS[view.value]}`;
  const diagram = viewRequest.value;
  const written = diagram && { ...diagram, query: { ...diagram.query, compare: undefined } };
  const table = tableQuery.value && { route: "/table", query: tableQuery.value };
  const tableStem = `${stem}-${tableKind.value}`;
  const q = tableFilter.value.trim();
  const filtered = table && q ? { ...table, query: { ...table.query, q } } : undefined;
  const compared = diffRequest.value;
  const changesStem = `${model.name}-changes-${compared?.query.from}-to-${compared?.query.to}`;
  return {
    Diagram: [...offer(pictureRequest.value, stem, [SVG]), ...offer(diagram, stem, [MERMAID, ["DOT", "dot", "dot"]])],
    Model: offer(written, stem, view.value === "state" ? MACHINES : [SYSML]),
    [`Rows with “${q}”`]: offer(filtered, `${tableStem}-filtered`, TABLE_FILES),
    [q ? "Whole table" : "Table"]: offer(table, tableStem, TABLE_FILES),
    "Sequence diagram": offer(chartRequest("sequence"), `${part.path}-run`, [SVG, MERMAID]),
    Timeline: offer(chartRequest("timeline"), `${part.path}-timeline`, [SVG]),
    Changes: offer(compared, changesStem, [MARKDOWN, ["Text", "text", "txt"]]),
  };
});

function offer(source: Source | undefined, stem: string, formats: readonly Format[]): Download[] {
  if (!source) return [];
  return formats.map(([title, format, extension]) => ({
    ...source,
    title,
    fileName: `${stem}.${extension}`,
    query: { ...source.query, format },
  }));
}

const KEPT_MS = 60_000;

/** A plain link could not send the token. */
export async function save({ route, query, body, fileName }: Download): Promise<void> {
  const href = URL.createObjectURL(await (await call(route, query, body && posting(body))).blob());
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
