import { parse } from "node:path/win32";
import { withoutEchoes } from "../readers/conform.ts";
import { readModel } from "../readers/read-model.ts";
import type { TypeCache } from "../readers/read-types.ts";
import { DEFAULT_LIMITS, type Limits } from "../records/limits.ts";
import { type Checked, check, type Fault } from "../records/problem.ts";
import { type OutlinedModel, outlineModel } from "../walker/outline-model.ts";
import type { OnResolved } from "../walker/summarize-type.ts";

export interface PrepareOptions {
  /** The model's name. By default, that of its root. */
  name?: string;
  fileName?: string;
  limits?: Limits;
  cache?: TypeCache;
  onResolved?: OnResolved;
}

/** Reads, checks and outlines a model's file. Every fault of reader and walker comes at once, with its line. */
export function prepareModel(source: Uint8Array | string, options: PrepareOptions = {}): Checked<OutlinedModel> {
  const { name, fileName, limits = DEFAULT_LIMITS, cache } = options;
  // The Windows rules split a path at either kind of slash.
  const fallbackName = name ?? (parse(fileName?.replace(/\.gz$/i, "") ?? "").name || undefined);
  const { bundle, faults, locate } = readModel(source, { limits, fallbackName, cache });
  if (!bundle) return check<OutlinedModel>(undefined, faults, locate);

  const walked: Fault[] = [];
  const model = outlineModel(bundle, name ?? bundle.root.name, limits, walked, options.onResolved);
  return check(model, [...faults, ...withoutEchoes(walked, faults)], locate);
}
