import { countBySeverity, type Finding } from "../checks/finding.ts";
import { findingsAcrossParts, listFindings } from "../queries/findings.ts";
import { openSystem } from "../queries/open-system.ts";
import type { System } from "../system/system.ts";
import { abridge, describeInput, describeRun } from "./describe-run.ts";
import { CommandFailure } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import type { TargetOptions } from "./load-target.ts";
import { openPart } from "./open-target.ts";
import { countFindings, print, printJson } from "./terminal.ts";

export interface CheckOptions extends TargetOptions, ExploreOptions {
  strict?: boolean;
  format: "text" | "json";
}

/** Telling what a run does takes a simulation of the whole model. Further runs, and those of notes, list only inputs. */
const MOST_RUNS_TOLD = 20;

export async function checkCommand(target: string, options: CheckOptions): Promise<void> {
  const root = await openPart(target, { ...options, skipBadBlocks: true });
  const findings = await listFindings(root, await exploring(options, (limits) => findingsAcrossParts(root, limits)));
  const counts = countBySeverity(findings);
  counts.error += root.skipped.length;
  if (options.format === "json") printJson({ findings, next: null });
  else {
    const told = findings.filter(({ steps, severity }) => steps && severity !== "note").slice(0, MOST_RUNS_TOLD);
    const system = told.length > 0 ? await openSystem(root) : undefined;
    for (const finding of findings) printFinding(finding, told.includes(finding) ? system : undefined);
    print(`${root.model.name}: ${countFindings(counts)}`);
  }
  if (counts.error > 0 || (options.strict && counts.warning > 0)) throw new CommandFailure("model", "");
}

function printFinding({ part, severity, message, code, steps = [] }: Finding, system?: System): void {
  print(`${part}: ${severity}: ${message} (${code})`);
  if (steps.length === 0) return;
  const lines = system
    ? abridge(describeRun(system, { steps }))
    : [`by ${abridge(steps.map(describeInput)).join(", ")}`];
  for (const line of lines) print(`    ${line}`);
}
