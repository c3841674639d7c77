import { computed } from "@preact/signals";
import { posting, read } from "../api/client.ts";
import type { ReachAnswer } from "../api/shapes.ts";
import { load } from "./load.ts";
import { place } from "./place.ts";
import { scopeQuery, taken } from "./run.ts";

/** Where a search can begin. */
export const ORIGINS = {
  whole: "the system's start",
  alone: "this part's start, alone",
  here: "the present step",
} as const;
export type Origin = keyof typeof ORIGINS;

export const origin = computed((): Origin => {
  const { from } = place.value;
  return from === "alone" || from === "here" ? from : "whole";
});

export const reachAnswer = load(
  () => {
    const query = scopeQuery.value;
    const condition = place.value.ask;
    if (!query || !condition) return undefined;
    const after = origin.value === "here" ? taken.value : undefined;
    return { query, body: { condition, whole: origin.value === "whole", after } };
  },
  ({ query, body }, signal) => read<ReachAnswer>("/reach", query, posting(body, signal)),
);
