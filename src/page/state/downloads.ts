import { computed } from "@preact/signals";
import { call, type Query } from "../api/client.ts";
import { type View, view, viewRequest } from "./diagram.ts";
import { shown } from "./shown.ts";

export interface Download {
  title: string;
  fileName: string;
  route: string;
  query: Query;
}

type Format = [title: string, format: string, extension: string];

const PICTURES: Format[] = [
  ["SVG", "svg", "svg"],
  ["Mermaid", "mermaid", "mmd"],
  ["DOT", "dot", "dot"],
];
const SYSML: Format = ["SysML v2", "sysml", "sysml"];
const MODELS: Record<View, Format[]> = {
  state: [["SCXML", "scxml", "scxml"], ["XState", "xstate", "json"], SYSML],
  action: [SYSML],
  system: [],
};

/** What can be saved of the part on the page, by the heading under which it is offered. */
export const downloads = computed((): Record<string, Download[]> => {
  if (!shown.value || !viewRequest.value) return {};
  const { route, query } = viewRequest.value;
  const stem = `${shown.value.part.path}-${view.value === "system" ? "system" : `${view.value}s`}`;
  const offer = (formats: Format[], more?: Query): Download[] =>
    formats.map(([title, format, extension]) => ({
      title,
      fileName: `${stem}.${extension}`,
      route,
      query: { ...query, ...more, format },
    }));
  return { Diagram: offer(PICTURES), Model: offer(MODELS[view.value], { compare: undefined }) };
});

const KEPT_MS = 60_000;

/** A plain link could not send the token. */
export async function save({ route, query, fileName }: Download): Promise<void> {
  const href = URL.createObjectURL(await (await call(route, query)).blob());
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
