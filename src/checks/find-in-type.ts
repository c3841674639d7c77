import type { TypeDefinition } from "../model/bundle.ts";
import type { ResolvedType } from "../model/resolve-type.ts";
import { compile } from "../statechart/compile.ts";
import { findAmbiguities } from "./ambiguous-transition.ts";
import { deadEndState } from "./dead-end-state.ts";
import { decisionBranches } from "./decision-branches.ts";
import { endlessFlows } from "./endless-flow.ts";
import { nestingIgnored } from "./nesting-ignored.ts";
import { missingInitial, missingStart } from "./no-initial-state.ts";
import { reachOf } from "./reach.ts";
import { requirementFails } from "./requirement-fails.ts";
import { notRunAsWritten } from "./runtime-differs.ts";
import { scenarioFails } from "./scenario-fails.ts";
import type { CheckedBehavior, TypeFinding } from "./type-finding.ts";
import { unreachableActions } from "./unreachable-action.ts";
import { unreachableState } from "./unreachable-state.ts";
import { unusedActions, unusedNames } from "./unused-declarations.ts";

const STATE_CHECKS = [unreachableState, missingInitial, deadEndState];
const TYPE_CHECKS = [
  notRunAsWritten,
  nestingIgnored,
  scenarioFails,
  requirementFails,
  decisionBranches,
  unreachableActions,
  endlessFlows,
  unusedNames,
  unusedActions,
];

/** The findings of one type, those of its states first. */
export function findInType(
  type: TypeDefinition,
  { machine, flow }: ResolvedType,
  enteredFromAbove?: readonly string[],
): TypeFinding[] {
  const chart = compile(machine);
  const ambiguities = findAmbiguities(chart);
  const behavior: CheckedBehavior = {
    type,
    machine,
    flow,
    chart,
    reach: reachOf(type, machine, chart, ambiguities, enteredFromAbove),
  };

  const findings = [...missingStart(behavior)];
  for (const state of machine.states) {
    for (const check of STATE_CHECKS) {
      const finding = check(state, behavior);
      if (finding) findings.push(finding);
    }
    for (const finding of ambiguities.get(state) ?? []) findings.push(finding);
  }
  for (const check of TYPE_CHECKS) for (const finding of check(behavior)) findings.push(finding);
  return findings;
}
