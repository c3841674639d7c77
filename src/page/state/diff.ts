import { computed } from "@preact/signals";
import { modelRoute, read } from "../api/client.ts";
import type { Diff } from "../api/shapes.ts";
import { load } from "./load.ts";
import { place } from "./place.ts";
import { project } from "./project.ts";
import { shown } from "./shown.ts";

export const diffRequest = computed(() => {
  const from = place.value.compare;
  if (!shown.value || !from) return undefined;
  const { model, revision: to } = shown.value;
  return { route: modelRoute(model.name, "diff"), query: { project_id: project.value, from, to } };
});

/** What differs in the whole model between the compared revisions, and what that does. */
export const diff = load(
  () => diffRequest.value,
  ({ route, query }, signal) => read<Diff>(route, query, { signal }),
);
