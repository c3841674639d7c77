import type { Space } from "../system/search/space.ts";
import { noteOnLength, type ToldRun } from "../system/search/tell-run.ts";
import type { SystemPart } from "../system/system-part.ts";
import type { TypeFinding } from "./type-finding.ts";

/** A finding that takes a search to see. The paths of its steps start at the system's top. */
export interface SystemFinding extends TypeFinding {
  part: SystemPart;
}

/** The finding if its run is real. If that rests on an opaque choice, a warning that it might happen, with the cause. */
export function unlessReal(finding: SystemFinding, isReal: boolean, space: Space, run: ToldRun): SystemFinding {
  if (isReal) return { ...finding, message: [finding.message, ...noteOnLength(run)].join(" ") };
  const message = [
    `It could not be decided whether this can happen (${finding.code}): ${finding.message}`,
    ...space.describe(run.causes),
  ].join(" ");
  return { ...finding, code: "exploration-incomplete", severity: "warning", message };
}
