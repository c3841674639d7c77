import { dequal } from "dequal";
import { groupBy } from "../model/collections.ts";
import type { Change } from "../records/change.ts";

// Where several edges join the same two nodes, each has its guard in its id. So an edit of one guard deletes a record
// and creates another, and a first twin gives the edge beside it a new id.

/** One part's changes as a reader sees them: an edge that has only been given a new id is the same edge. */
export function combineChanges(changes: readonly Change[]): Change[] {
  const replaced = new Map<Change, Change>();
  const edges = changes.filter(({ kind }) => kind === "transition" || kind === "succession");
  for (const twins of groupBy(edges, endsOf).values()) {
    const deleted = twins.filter(({ change }) => change === "deleted");
    const created = twins.filter(({ change }) => change === "created");
    for (const fits of [isSameEdge, hasSameEffect, () => true]) {
      for (const now of created.filter((each) => !replaced.has(each))) {
        const index = deleted.findIndex((old) => fits(old, now));
        const [old] = index < 0 ? [] : deleted.splice(index, 1);
        if (old) replaced.set(now, old);
      }
    }
  }
  const absorbed = new Set(replaced.values());
  return changes.flatMap((change): Change[] => {
    const old = replaced.get(change);
    if (!old) return absorbed.has(change) ? [] : [change];
    return isSameEdge(old, change) ? [] : [{ ...change, change: "updated", before: old.before }];
  });
}

function endsOf({ before, after }: Change): string {
  const { from_stable_id, to_stable_id, trigger, source_stable_id, target_stable_id } = after ?? before ?? {};
  return JSON.stringify([from_stable_id, to_stable_id, trigger, source_stable_id, target_stable_id]);
}

function isSameEdge({ before }: Change, { after }: Change): boolean {
  return dequal({ ...before, stable_id: "" }, { ...after, stable_id: "" });
}

function hasSameEffect({ before }: Change, { after }: Change): boolean {
  return before?.effect === after?.effect && before?.label === after?.label;
}
