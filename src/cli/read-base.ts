import { quote } from "../model/diagnostic.ts";
import { type CheckedTarget, checkTarget } from "./check-target.ts";
import { loadAtCommit } from "./load-at-commit.ts";
import type { TargetOptions } from "./load-target.ts";
import { tell } from "./terminal.ts";

/** The target as the commit `ref` has it, or nothing if it is new since then. */
export async function readBase(
  target: string,
  ref: string,
  options: TargetOptions,
): Promise<CheckedTarget | undefined> {
  const loaded = await loadAtCommit(target, ref, options);
  if (!loaded) tell(`warning: ${quote(ref)} does not have ${target}, so all of it counts as new.`);
  return loaded && checkTarget(loaded, { ...options, skipBadBlocks: true });
}
