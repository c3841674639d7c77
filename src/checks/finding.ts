import * as z from "zod";
import { runStepSchema } from "../system/running/run.ts";

export const FINDING_CODES = [
  "unreachable-state",
  "dead-end-state",
  "no-initial-state",
  "ambiguous-transition",
  "unused-event",
  "unused-guard",
  "unused-action",
  "unreachable-action",
  "shadowed-branch",
  "decision-without-default",
  "endless-flow",
  "item-not-accepted",
  "scenario-fails",
  "nesting-ignored",
  "exploration-incomplete",
  "rule-broken",
  "endless-cascade",
  "deadlock",
  "state-never-reached",
  "transition-never-fires",
  "item-dropped",
  "out-of-range",
  "code-raises",
  "runtime-differs",
  "requirement-fails",
  "rule-vacuous",
] as const;

export const SEVERITIES = ["error", "warning", "note"] as const;

/** Something in a valid model that its author probably did not mean. */
export const findingSchema = z.object({
  code: z.enum(FINDING_CODES),
  severity: z.enum(SEVERITIES),
  message: z.string(),
  /** The part's path. */
  part: z.string(),
  part_id: z.string(),
  /** The part's own id where the thing is not drawn, as an event or a scenario is not. */
  element_id: z.string(),
  name: z.string(),
  /** The view that shows the element. */
  view: z.enum(["state", "action"]),
  /** A run that shows it, and the part at which that run's paths start. */
  steps: z.array(runStepSchema).optional(),
  steps_view_id: z.string().optional(),
  /** The index of the step from which that run repeats for ever. */
  loop_from: z.int().optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const findingCountsSchema = z.object({ error: z.int(), warning: z.int(), note: z.int() });
export type FindingCounts = z.infer<typeof findingCountsSchema>;

export function countBySeverity(findings: readonly Pick<Finding, "severity">[]): FindingCounts {
  const counts = { error: 0, warning: 0, note: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}
