import { dequal } from "dequal";
import type { Outline, PartOutline } from "./outline.ts";

/** A part that is new, changed or gone. */
export interface PartChange {
  id: string;
  before?: PartOutline;
  after?: PartOutline;
}

/** The parts whose fingerprints differ between two outlines, or with `all`, every part of either. */
export function changedParts(before: Outline | undefined, after: Outline | undefined, all = false): PartChange[] {
  const gone = new Map(before?.parts.map((part) => [part.id, part]));
  const changes: PartChange[] = [];
  // What `partFingerprint` hashes is compared without hashing it.
  const canStay = !all && before?.rules === after?.rules && before?.encoding === after?.encoding;
  for (const part of after?.parts ?? []) {
    const old = gone.get(part.id);
    gone.delete(part.id);
    if (!canStay || !dequal(old, part)) changes.push({ id: part.id, before: old, after: part });
  }
  for (const part of gone.values()) changes.push({ id: part.id, before: part });
  return changes;
}

/** How many records a change may touch, the part itself counted as one. */
export function weightOf({ before, after }: PartChange): number {
  return 1 + Math.max(before?.size ?? 0, after?.size ?? 0);
}
