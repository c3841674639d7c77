import { computed } from "@preact/signals";
import { place } from "./place.ts";

/** The tab that is open beside the diagram. */
export const panel = computed(() => {
  const { panel: chosen, run, compare } = place.value;
  if (chosen === "findings" || chosen === "run" || (chosen === "changes" && compare)) return chosen;
  if (run) return "run";
  return compare ? "changes" : "findings";
});

export const isRunning = computed(() => panel.value === "run" || place.value.run !== undefined);
