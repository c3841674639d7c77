import type { SystemPart } from "../system/system-part.ts";
import type { TypeFinding } from "./type-finding.ts";

/** A finding that takes the parts together to see. The paths of its steps start at the system's top. */
export interface SystemFinding extends TypeFinding {
  part: SystemPart;
}
