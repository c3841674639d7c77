import { stateId } from "../model/local-ids.ts";
import type { Scenario } from "../model/machine.ts";
import { adoptBehavior } from "../system/behavior.ts";
import { isJudgedInType, type Judgement, judgeScenario } from "../system/scenarios/judge-scenario.ts";
import { scenarioMessage } from "../system/scenarios/list-scenarios.ts";
import { loneSystem } from "../system/system.ts";
import type { CheckedBehavior, TypeFinding } from "./type-finding.ts";

/** The failures of the scenarios that the type alone decides. The others are judged with the system. */
export function* scenarioFails({ type, machine, chart }: CheckedBehavior): Generator<TypeFinding> {
  if (machine.scenarios.length > 0) adoptBehavior(type, machine, chart);
  const owner = { id: "", name: "the machine", type };
  for (const scenario of machine.scenarios.filter((each) => isJudgedInType(owner, each))) {
    yield* scenarioFinding(scenario, judgeScenario(loneSystem(owner), scenario));
  }
}

/** None if the scenario passes. The paths of its steps start at the owner. */
export function scenarioFinding(scenario: Scenario, judgement: Judgement): TypeFinding[] {
  const { verdict, steps, played, owner } = judgement;
  // A machine that cannot start has a finding of its own.
  if (verdict === "passed" || (verdict === "unknown" && played.length === 0)) return [];
  const hasFailed = verdict === "failed";
  const state = owner.findLast(({ node }) => node)?.node;
  const finding: TypeFinding = {
    code: hasFailed ? "scenario-fails" : "exploration-incomplete",
    severity: hasFailed ? "error" : "warning",
    name: scenario.definition.name,
    view: "state",
    halfId: state && stateId(state),
    message: `${scenarioMessage(scenario, judgement)}${hasFailed ? " Change the scenario or the machine." : ""}`,
    steps: played.length > 0 && (hasFailed || judgement.mightPass) ? steps : undefined,
  };
  return [finding];
}
