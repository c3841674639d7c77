import { required } from "../model/collections.ts";
import type { PartOutline } from "../records/outline.ts";
import { runUnder } from "../system/running/run.ts";
import { needsSystem } from "../system/scenarios/expectation.ts";
import type { OwnedScenario } from "../system/scenarios/list-scenarios.ts";
import { scenariosIn } from "../system/scenarios/list-scenarios.ts";
import type { ExploreLimits } from "../system/search/limits.ts";
import { buildSystem } from "../system/system.ts";
import type { TypedTree } from "../views/part-tree.ts";
import { findByExploring } from "./find-by-exploring.ts";
import { placeFinding } from "./find-in-part.ts";
import type { Finding } from "./finding.ts";
import { SEVERITIES } from "./finding.ts";
import { scenarioFinding } from "./scenario-fails.ts";
import type { SystemFinding } from "./system-finding.ts";

/** The findings that take several parts, of `top` and all below it, errors first. No item may flow into or out of `top`. */
export function findAcrossParts(model: TypedTree, top: PartOutline, limits: ExploreLimits): Finding[] {
  const system = buildSystem(model, top);
  const findings = [...scenariosIn(model, system).flatMap(failureOf), ...findByExploring(system, limits)];
  findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return findings.map(({ part, ...finding }) => placeFinding(model.tree, required(model.tree, part.id), finding, top));
}

function failureOf({ part, scenario, judge }: OwnedScenario): SystemFinding[] {
  const findings = needsSystem(scenario.definition) ? scenarioFinding(scenario, judge()) : [];
  return findings.map((finding) => ({ ...finding, part, steps: finding.steps && runUnder(part.path, finding.steps) }));
}
