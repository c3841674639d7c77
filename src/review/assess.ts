import { findInModel } from "../checks/find-in-model.ts";
import type { Finding } from "../checks/finding.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import type { RuleVerdict } from "../system/rules/judge-rule.ts";
import { type TracedRequirement, traceRequirements } from "./requirements.ts";
import { listVerdicts, type Verdict } from "./verdicts.ts";

/** All that checking a model tells. */
export interface Assessment {
  findings: Finding[];
  verdicts: Verdict[];
  /** The rules' verdicts again, with all that a picture of their runs needs. */
  rules: RuleVerdict[];
  requirements: TracedRequirement[];
}

export function assess(model: OpenedModel): Assessment {
  const searched = findInModel(model);
  const verdicts = listVerdicts(model, searched);
  const { findings, rules } = searched;
  return { findings, verdicts, rules, requirements: traceRequirements(model, verdicts) };
}
