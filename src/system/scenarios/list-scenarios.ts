import * as z from "zod";
import { required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { Scenario } from "../../model/machine.ts";
import { sequenceViewSchema } from "../../records/views.ts";
import { runStepSchema } from "../running/run.ts";
import { buildSystem, loneSystem, type System, type SystemSource, unconnectedSystem } from "../system.ts";
import type { SystemPart } from "../system-part.ts";
import { needsSystem } from "./expectation.ts";
import { type Judgement, judgeScenario, namesPartsBelow } from "./judge-scenario.ts";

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
export function scenariosIn(model: SystemSource, system: System): OwnedScenario[] {
  return system.parts.flatMap((part) => {
    if (part.type.scenarios.length === 0) return [];
    const outline = required(model.tree, part.id);
    let connected = part === system.top ? system : undefined;
    let apart: System | undefined;
    function systemFor({ definition }: Scenario): System {
      if (needsSystem(definition)) connected ??= buildSystem(model, outline);
      else apart ??= namesPartsBelow(part) ? unconnectedSystem(model, outline) : loneSystem(part, model.placeOf);
      return (needsSystem(definition) ? connected : apart) as System;
    }
    return part.machine.scenarios.map((scenario) => {
      let judgement: Judgement | undefined;
      return { part, scenario, judge: () => (judgement ??= judgeScenario(systemFor(scenario), scenario)) };
    });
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
