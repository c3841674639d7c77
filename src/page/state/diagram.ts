import { computed } from "@preact/signals";
import { read } from "../api/client.ts";
import type { Part, ViewElement } from "../api/shapes.ts";
import { chosenRule } from "./findings.ts";
import { load } from "./load.ts";
import { isRunning } from "./panel.ts";
import { place } from "./place.ts";
import { project } from "./project.ts";
import { shown } from "./shown.ts";

export const VIEWS = { state: "States", action: "Actions", system: "System", tables: "Tables" } as const;
export type View = keyof typeof VIEWS;

const ALL_LEVELS = 1000;
/** The machines of more parts than this cannot be read in one picture. */
const MOST_PARTS_TOGETHER = 12;

export function hasManyParts(part: Part): boolean {
  return (shown.value?.tree.below(part).length ?? 0) > MOST_PARTS_TOGETHER;
}

export const view = computed((): View => {
  const chosen = place.value.view;
  if (chosen && Object.hasOwn(VIEWS, chosen)) return chosen as View;
  if (!shown.value || shown.value.part.has_states) return "state";
  const { part, tree } = shown.value;
  if (hasManyParts(part)) return "system";
  const hasStatesBelow = tree.below(part).some(({ has_states }) => has_states);
  return hasStatesBelow && (isRunning.value || !part.has_actions) ? "state" : "action";
});

/** A part with no machine of its own shows those of the parts below it, and so does one that runs with a few, or whose rule is chosen. */
function depthOf(part: Part): number | string | undefined {
  if (view.value === "system") return place.value.depth;
  if (view.value === "action" || !part.has_states) return ALL_LEVELS;
  const runsWithOthers =
    (isRunning.value || chosenRule.value) && shown.value?.tree.childrenOf(part).length && !hasManyParts(part);
  return runsWithOthers ? ALL_LEVELS : 0;
}

/** The route and parameters of the diagram on the page. `shows` changes when the latest revision does. */
export const viewRequest = computed(() => {
  if (!shown.value || view.value === "tables") return undefined;
  const { part, revision: shows } = shown.value;
  const { revision, compare } = place.value;
  // Only a view that names no revision has the states that other writers have stored.
  const query = { project_id: project.value, view_id: part.id, revision, compare, depth: depthOf(part) };
  return { route: `/${view.value}-view`, query, shows };
});

/** An element, and the name of the view's list that holds it. */
export interface Listed {
  list: string;
  element: ViewElement;
}

/** The view's elements by their ids. They are fetched only while one is selected. */
export const elements = load(
  () => (place.value.focus ? viewRequest.value : undefined),
  async ({ route, query }, signal) => {
    const data = await read<Record<string, unknown>>(route, query, { signal });
    const listed = Object.entries(data).flatMap(([list, value]) =>
      Array.isArray(value) ? value.map((element): Listed => ({ list, element })) : [],
    );
    return new Map(listed.map((each) => [each.element.id, each]));
  },
);
