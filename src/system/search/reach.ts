import { z } from "zod";
import { readCondition } from "../../model/code/bind-code.ts";
import { type Diagnostic, listDiagnostics, quote } from "../../model/diagnostic.ts";
import { RequestError } from "../../model/request-error.ts";
import type { PartOutline } from "../../records/outline.ts";
import type { TypedTree } from "../../views/part-tree.ts";
import { closedScope, isSetFromAbove } from "../closed-scope.ts";
import { runStepSchema } from "../running/run.ts";
import type { System } from "../system.ts";
import { buildSystem } from "../system.ts";
import type { SystemPart } from "../system-part.ts";
import { decide } from "./decide.ts";
import { Explorer } from "./explorer.ts";
import type { Decision } from "./find-goal.ts";
import type { ExploreLimits } from "./limits.ts";

export const reachRequestSchema = z.strictObject({
  condition: z.string(),
  max_configurations: z.int().min(1).nullish(),
});
export type ReachRequest = z.infer<typeof reachRequestSchema>;

const ANSWERS = { found: "reachable", none: "unreachable", unknown: "unknown" } as const;

export const reachAnswerSchema = z.object({
  answer: z.enum(Object.values(ANSWERS)),
  /** A shortest run that leads there. With `unknown`, one that might. */
  steps: z.array(runStepSchema),
  configurations: z.number(),
  /** That count in digits, where it is too large for a number to hold exactly. */
  exact_configurations: z.string().optional(),
  /** Why the answer is unknown, or what a run that was found may have left out. */
  caveats: z.array(z.string()).optional(),
});
export type ReachAnswer = z.infer<typeof reachAnswerSchema>;

/**
 * Whether some run of `top` and the parts below it leads to a configuration in which the condition holds. The model must
 * have the types of the closed scope around `top`. A request can only lower the limits.
 */
export function reach(model: TypedTree, top: PartOutline, request: ReachRequest, limits: ExploreLimits): ReachAnswer {
  const most = Math.min(limits.configurations, request.max_configurations ?? limits.configurations);
  function search(system: System): Decision {
    const part = system.parts.find(({ id }) => id === top.id) as SystemPart;
    const faults: Diagnostic[] = [];
    const condition = readCondition(part, request.condition, ["condition"], faults);
    if (faults[0]) throw new RequestError("bad-request", faults[0].message, { errors: listDiagnostics(faults) });
    const explorer = new Explorer(system, { ...limits, configurations: most });
    return explorer.refining(() =>
      decide(explorer, "condition", { part, condition, subject: "The condition", at: [] }),
    );
  }

  const system = buildSystem(model, top);
  const { answer, steps = [], configurations: count, caveats } = search(system);
  const counted = {
    configurations: Math.min(Number(count), Number.MAX_VALUE),
    ...(count > Number.MAX_SAFE_INTEGER && { exact_configurations: String(count) }),
  };
  if (answer === "none" && (system.inputs.canBeInterrupted || isSetFromAbove(model.tree, top))) {
    const scope = closedScope(model.tree, top);
    const wider = search(buildSystem(model, scope));
    const caveat = `Parts outside can set its variables, or answer an item within a step, which a run of this part cannot show. Ask ${quote(model.tree.pathOf(scope))}.`;
    if (wider.answer !== "none") return { answer: "unknown", steps, ...counted, caveats: [caveat, ...wider.caveats] };
  }
  return { answer: ANSWERS[answer], steps, ...counted, ...(caveats.length > 0 && { caveats }) };
}
