import { z } from "zod";
import { RequestError } from "../../model/request-error.ts";
import { runStepSchema } from "../running/run.ts";
import type { System } from "../system.ts";
import { conditionOn } from "../system-part.ts";
import { decide } from "./decide.ts";
import { Explorer } from "./explorer.ts";
import type { ExploreLimits } from "./limits.ts";

export const reachRequestSchema = z.strictObject({
  condition: z.string(),
  max_configurations: z.int().min(1).nullish(),
});
export type ReachRequest = z.infer<typeof reachRequestSchema>;

const ANSWERS = { found: "reachable", none: "unreachable", unknown: "unknown" } as const;

export const reachAnswerSchema = z.object({
  answer: z.enum(Object.values(ANSWERS)),
  steps: z.array(runStepSchema),
  configurations: z.int(),
  /** Why the answer is unknown, or what a run that was found may have left out. */
  caveats: z.array(z.string()).optional(),
});
export type ReachAnswer = z.infer<typeof reachAnswerSchema>;

/** Whether some run leads to a configuration in which the condition holds. A request can only lower the limits. */
export function reach(system: System, request: ReachRequest, limits: ExploreLimits): ReachAnswer {
  const condition = conditionOn(system.top, request.condition);
  if (typeof condition === "string") {
    const errors = [{ code: "invalid-condition", message: condition, path: "condition" }];
    throw new RequestError("bad-request", condition, { errors });
  }
  const most = Math.min(limits.configurations, request.max_configurations ?? limits.configurations);
  const explorer = new Explorer(system, { ...limits, configurations: most });
  const { answer, steps, configurations, caveats } = decide(explorer, "condition", condition);
  return { answer: ANSWERS[answer], steps, configurations, ...(caveats.length > 0 && { caveats }) };
}
