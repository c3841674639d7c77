import { computed } from "@preact/signals";
import { call, posting } from "../api/client.ts";
import { readPicture } from "../picture/read-picture.ts";
import { splitSequence, splitTimeline } from "../picture/split-chart.ts";
import { load } from "./load.ts";
import { place } from "./place.ts";
import { loopFrom, position, run, scopeQuery, taken } from "./run.ts";

/** The two pictures of a run. */
export const CHARTS = { sequence: "Sequence diagram", timeline: "Timeline" } as const;
export type Chart = keyof typeof CHARTS;

export const chartKind = computed((): Chart => (place.value.chart === "timeline" ? "timeline" : "sequence"));

/** Asks for the steps so far. A whole run has its loop, and that of a rule or a scenario has its verdict. */
export function chartRequest(kind: Chart) {
  const query = scopeQuery.value;
  if (!query) return undefined;
  const route = `/${kind}-view`;
  const isWhole = position.value === run.value.steps.length;
  const { rule, scenario, owner } = place.value;
  if (isWhole && rule) return { route, query: { ...query, rule } };
  if (isWhole && scenario) return { route, query: { ...query, view_id: owner, scenario } };
  if (position.value === 0) return undefined;
  return { route, query, body: { steps: taken.value, loop_from: isWhole ? loopFrom.value : undefined } };
}

export const chart = load(
  () => chartRequest(chartKind.value),
  async ({ route, query, body }, signal) => {
    const response = await call(route, { ...query, format: "svg" }, body ? posting(body, signal) : { signal });
    const split = route === "/timeline-view" ? splitTimeline : splitSequence;
    return split(readPicture(await response.text()).svg);
  },
  ({ route }) => [route, scopeQuery.value],
);
