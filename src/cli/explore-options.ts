import { count } from "../model/count.ts";
import { DEFAULT_EXPLORE_LIMITS, type ExploreLimits } from "../system/search/limits.ts";

export interface ExploreOptions {
  maxConfigurations: number;
  maxMemory: number;
}

const QUIET_MS = 1000;
const MS_BETWEEN_LINES = 250;
const CLEAR_LINE = "\r\u001b[K";

/** Runs a search within the flags' limits. On a terminal, a long one shows how far it has come. */
export async function exploring<Result>(
  { maxConfigurations: configurations, maxMemory: memoryMiB }: ExploreOptions,
  search: (limits: ExploreLimits) => Result | Promise<Result>,
): Promise<Result> {
  const limits = { ...DEFAULT_EXPLORE_LIMITS, configurations, memoryMiB };
  if (!process.stderr.isTTY) return search(limits);
  let due = performance.now() + QUIET_MS;
  function onProgress(found: number): void {
    if (performance.now() < due) return;
    due = performance.now() + MS_BETWEEN_LINES;
    process.stderr.write(
      `${CLEAR_LINE}Exploring: ${count(Math.min(found, Number.MAX_VALUE), "configuration")} so far. Ctrl-C stops.`,
    );
  }
  try {
    return await search({ ...limits, onProgress });
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}
