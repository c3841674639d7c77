import { findInModel } from "../checks/find-in-model.ts";
import type { Finding } from "../checks/finding.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import { type TracedRequirement, traceRequirements } from "./requirements.ts";
import { listVerdicts, type Verdict } from "./verdicts.ts";

/** All that checking a model tells. */
export interface Assessment {
  findings: Finding[];
  verdicts: Verdict[];
  requirements: TracedRequirement[];
}

export function assess(model: OpenedModel): Assessment {
  const searched = findInModel(model);
  const verdicts = listVerdicts(model, searched);
  return { findings: searched.findings, verdicts, requirements: traceRequirements(model, verdicts) };
}
