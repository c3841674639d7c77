import type { Finding } from "./finding.ts";

/** A finding in a type, which stands for one in each of the type's parts. */
export interface TypeFinding extends Pick<Finding, "code" | "severity" | "message" | "name" | "view"> {
  /** The type's half of the element's id. Absent for what is not drawn. */
  halfId?: string;
}
