import type { OpenedModel } from "../../system/opened-model.ts";
import { assess } from "../assess.ts";
import { alignIds } from "./align-ids.ts";
import { listDifferences } from "./list-differences.ts";
import { type AssessedModel, changedVerdicts, listEffects } from "./list-effects.ts";
import type { ModelDiff } from "./model-diff.ts";

/** The difference between two versions, and the two themselves, from which it can be drawn. */
export interface Comparison {
  diff: ModelDiff;
  /** Absent where the model is new. Its parts have the ids that they have in `after`. */
  before?: AssessedModel;
  after: AssessedModel;
}

/** What is left of a model that has been deleted. */
export interface Deletion {
  diff: ModelDiff;
  before: AssessedModel;
  after?: undefined;
}

/** `caveats` say what is amiss with the way in which the old version was read. */
export function compareModels(old: OpenedModel | undefined, now: OpenedModel, caveats: string[] = []): Comparison {
  const aligned = old && alignIds(old, now);
  const changes = listDifferences(aligned, now);
  const before = aligned && { model: aligned, ...assess(aligned) };
  const after = { model: now, ...assess(now) };
  const effects = listEffects(before, after);
  return { diff: { model: now.name, changes, ...effects, caveats: [...caveats, ...effects.caveats] }, before, after };
}

/** All of it is removed, and none of its findings is mended. */
export function compareWithNothing(old: OpenedModel): Deletion {
  const before = { model: old, ...assess(old) };
  const diff: ModelDiff = {
    model: old.name,
    changes: listDifferences(old, undefined),
    findings: { new: [], mended: [], no_longer_reported: before.findings },
    verdicts: changedVerdicts(before, undefined),
    states: { now_reachable: [], now_unreachable: [] },
    caveats: [],
  };
  return { diff, before };
}
