import { quote } from "../../model/diagnostic.ts";
import { type CheckedTarget, prepareTarget, skippedIn } from "../check-target.ts";
import type { TargetOptions } from "../load-target.ts";
import { tell } from "../terminal.ts";
import { type LoadedBase, loadAtCommit } from "./load-at-commit.ts";

export interface BaseOptions extends TargetOptions {
  base?: string;
  /** The base, where its loading has begun already. */
  loadingBase?: Promise<LoadedBase>;
}

export interface Base {
  /** Absent where the commit lacks the model, or has one that cannot be read. */
  before?: CheckedTarget;
  /** What a comparison with it may miss. */
  caveats: string[];
}

/** The target as the commit `ref` has it. A broken one is no failure, since the change may be what mends it. */
export async function readBase(target: string, ref: string, options: BaseOptions): Promise<Base> {
  const { loaded, failure, caveats } = await (options.loadingBase ?? loadAtCommit(target, ref, options));
  if (failure !== undefined) return unreadable(ref, failure);
  if (!loaded) return { caveats: [] };
  const prepared = prepareTarget(loaded, { ...options, skipBadBlocks: true });
  if (!prepared.ok) return unreadable(ref, prepared.errors[0]?.message ?? "");
  const skipped = skippedIn(prepared.warnings, loaded);
  const leftOut = skipped.map(({ message }) => `In the old version: ${message}`);
  return { before: { ...prepared.value, skipped }, caveats: [...leftOut, ...caveats] };
}

/** Tells of a model that is new since the commit. */
export function tellIfNew({ before, caveats }: Base, target: string, ref: string): void {
  if (!before) tell(`warning: ${caveats[0] ?? `${quote(ref)} does not have ${target}, so all of it counts as new.`}`);
}

function unreadable(ref: string, reason: string): Base {
  return { caveats: [`The model cannot be read at ${quote(ref)}, so all of it counts as new. There: ${reason}`] };
}
