import type { OpenedModel } from "../../system/opened-model.ts";
import { assess } from "../assess.ts";
import { alignIds } from "./align-ids.ts";
import { listDifferences } from "./list-differences.ts";
import { type AssessedModel, listEffects } from "./list-effects.ts";
import type { ModelDiff } from "./model-diff.ts";

/** The difference between two versions, and the two themselves, from which it can be drawn. */
export interface Comparison {
  diff: ModelDiff;
  /** Absent where the model is new. Its parts have the ids that they have in `after`. */
  before?: AssessedModel;
  after: AssessedModel;
}

export function compareModels(old: OpenedModel | undefined, now: OpenedModel): Comparison {
  const aligned = old && alignIds(old, now);
  const changes = listDifferences(aligned, now);
  const before = aligned && { model: aligned, ...assess(aligned) };
  const after = { model: now, ...assess(now) };
  return { diff: { model: now.name, changes, ...listEffects(before, after) }, before, after };
}
