import type { Change } from "../records/change.ts";

const SIGNS = { created: "+", updated: "~", deleted: "-" };

/** One line for a reviewer: `~ Plant.pump: transition idle → running on start (guard: "a" → "b")`. */
export function describeChange({ change, kind, part, name, before, after }: Change): string {
  const keys = before && after ? Object.keys(after) : [];
  const edits = keys.flatMap((key) => {
    const was = JSON.stringify(before?.[key]);
    const is = JSON.stringify(after?.[key]);
    return was === is ? [] : key.endsWith("_ids") ? key.replace("_ids", "s") : `${key}: ${was} → ${is}`;
  });
  const guard = keys.length === 0 && (after ?? before)?.guard;
  return `${SIGNS[change]} ${part}: ${kind.replace("_", " ")} ${name}${guard ? ` [${guard}]` : ""}${edits.length > 0 ? ` (${edits.join(", ")})` : ""}`;
}
