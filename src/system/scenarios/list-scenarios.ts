import { z } from "zod";
import { required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { Scenario } from "../../model/machine.ts";
import { sequenceViewSchema } from "../../records/views.ts";
import type { TypedTree } from "../../views/part-tree.ts";
import { behaviorOf } from "../behavior.ts";
import { runStepSchema } from "../running/run.ts";
import { buildSystem, type System } from "../system.ts";
import type { SystemPart } from "../system-part.ts";
import { type Judgement, judgeScenario } from "./judge-scenario.ts";

export const scenarioVerdictSchema = z.object({
  name: z.string(),
  part: z.string(),
  part_id: z.string(),
  verdict: sequenceViewSchema.shape.verdict,
  message: z.string(),
  verifies: z.array(z.string()).optional(),
  /** The run that passes, or else the one that came furthest. Its paths start at the part. */
  steps: z.array(runStepSchema),
});
export type ScenarioVerdict = z.infer<typeof scenarioVerdictSchema>;

export interface OwnedScenario {
  part: SystemPart;
  scenario: Scenario;
  judge(): Judgement;
}

/** The scenarios of all the system's parts. Each runs its owner and the parts below that. */
export function scenariosIn(model: TypedTree, system: System): OwnedScenario[] {
  return system.parts.flatMap((part) => {
    if (part.type.scenarios.length === 0) return [];
    let own = part === system.top ? system : undefined;
    const systemOf = (): System => (own ??= buildSystem(model, required(model.tree, part.id)));
    return behaviorOf(part).machine.scenarios.map((scenario) => ({
      part,
      scenario,
      judge: () => judgeScenario(part, scenario, systemOf),
    }));
  });
}

export function scenarioMessage({ definition }: Scenario, { says }: Judgement): string {
  return `The scenario ${quote(definition.name)} ${says}`;
}

export function verdictOn({ part, scenario, judge }: OwnedScenario): ScenarioVerdict {
  const { name, verifies } = scenario.definition;
  const judgement = judge();
  const message = scenarioMessage(scenario, judgement);
  const { verdict, steps } = judgement;
  return { name, part: part.path, part_id: part.id, verdict, message, ...(verifies && { verifies }), steps };
}
