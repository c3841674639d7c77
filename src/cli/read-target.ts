import { type CheckedTarget, checkTarget } from "./check-target.ts";
import { loadTarget, type TargetOptions } from "./load-target.ts";

/** The target for a review. A Markdown file's diagrams that have errors are told of and left out. */
export async function readTarget(target: string, options: TargetOptions): Promise<CheckedTarget> {
  const loaded = await (options.loading ?? loadTarget(target, options, { findsPlaces: true }));
  return checkTarget(loaded, { ...options, skipBadBlocks: true });
}
