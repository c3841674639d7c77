import { required } from "../model/collections.ts";
import type { PartOutline } from "../records/outline.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import { judgeRules, type RuleVerdict } from "../system/rules/judge-rule.ts";
import { runUnder } from "../system/running/run.ts";
import { isJudgedInType } from "../system/scenarios/judge-scenario.ts";
import { type OwnedScenario, scenariosIn } from "../system/scenarios/list-scenarios.ts";
import { Explorer } from "../system/search/explorer.ts";
import type { ExploreLimits } from "../system/search/limits.ts";
import { findByExploring } from "./find-by-exploring.ts";
import { placeFinding } from "./find-in-part.ts";
import { type Finding, SEVERITIES } from "./finding.ts";
import { notSentAsDrawn } from "./runtime-differs.ts";
import { scenarioFinding } from "./scenario-fails.ts";
import type { SystemFinding } from "./system-finding.ts";

/** What the searches of some parts have found. A rule's or a scenario's finding is derived from its verdict. */
export interface Searched {
  /** Errors first. */
  findings: Finding[];
  rules: RuleVerdict[];
  scenarios: OwnedScenario[];
}

/** Of `top` and all below it. No item may flow into or out of `top`. */
export function findAcrossParts(model: OpenedModel, top: PartOutline, limits: ExploreLimits): Searched {
  const system = model.system(top);
  const scenarios = scenariosIn(model, system);
  const explorer = new Explorer(system, limits);
  // The searches share one limit of time, and a verdict matters more than a warning.
  const rules = judgeRules(explorer);
  const explored = findByExploring(explorer);
  const found = [
    ...scenarios.flatMap(failureOf),
    ...rules.flatMap(ruleFinding),
    ...explored,
    ...notSentAsDrawn(system),
  ];
  found.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const findings = found.map(({ part, ...finding }) =>
    placeFinding(model.tree, required(model.tree, part.id), finding, top),
  );
  return { findings, rules, scenarios };
}

function ruleFinding({ part, rule, verdict, message, steps, loopFrom, isVacuous }: RuleVerdict): SystemFinding[] {
  const about = { part, name: rule.name, view: "state", message } as const;
  if (verdict === "passed") return isVacuous ? [{ code: "rule-vacuous", severity: "warning", ...about }] : [];
  const code = verdict === "failed" ? "rule-broken" : "exploration-incomplete";
  return [{ code, severity: "error", ...about, steps, loop_from: loopFrom }];
}

function failureOf({ part, scenario, judge }: OwnedScenario): SystemFinding[] {
  const findings = isJudgedInType(part, scenario) ? [] : scenarioFinding(scenario, judge());
  return findings.map((finding) => ({ ...finding, part, steps: finding.steps && runUnder(part.path, finding.steps) }));
}
