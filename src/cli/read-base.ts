import { quote } from "../model/diagnostic.ts";
import { type CheckedTarget, checkTarget } from "./check-target.ts";
import { loadAtCommit } from "./load-at-commit.ts";
import type { TargetOptions } from "./load-target.ts";
import { readTarget } from "./read-target.ts";
import { tell } from "./terminal.ts";

/** The target as the commit `ref` has it, unless it is new since then, and as it is now. */
export async function readWithBase(
  target: string,
  ref: string,
  options: TargetOptions,
): Promise<[before: CheckedTarget | undefined, after: CheckedTarget]> {
  const after = await readTarget(target, options);
  const loaded = await loadAtCommit(target, ref, options);
  if (!loaded) tell(`warning: ${quote(ref)} does not have ${target}, so all of it counts as new.`);
  return [loaded && checkTarget(loaded, { ...options, skipBadBlocks: true }), after];
}
