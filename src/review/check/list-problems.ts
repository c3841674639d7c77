import { countBySeverity, type Finding, SEVERITIES } from "../../checks/finding.ts";
import { countFindings } from "../../model/count.ts";
import type { SourcePlace } from "../../model/diagnostic.ts";
import { type CheckResult, type PlacedFinding, UNUSED_WAIVER, unusedWaiverMessage } from "./check-model.ts";

/** What a CI system marks at a line: a finding, an error in reading the model, or an unused waiver. */
export interface Problem extends SourcePlace {
  code: string;
  severity: Finding["severity"];
  message: string;
  finding?: PlacedFinding;
}

/** Within a severity these come first, since a run or a value shows that the design goes wrong. */
const GRAVEST: readonly string[] = [
  "rule-broken",
  "requirement-fails",
  "code-raises",
  "out-of-range",
  "endless-cascade",
  "deadlock",
  "scenario-fails",
] satisfies Finding["code"][];

export function readingProblems(errors: CheckResult["errors"]): Problem[] {
  return errors.map(({ code, message, file, line, column }) => ({
    code,
    severity: "error",
    message,
    file,
    line,
    column,
  }));
}

/** All that no waiver accepts. */
export function listProblems({ errors, findings, unusedWaivers }: CheckResult): Problem[] {
  return [
    ...readingProblems(errors),
    ...findings.map((finding) => ({ ...finding, message: `${finding.part}: ${finding.message}`, finding })),
    ...unusedWaivers.map(
      (each): Problem => ({ ...each, code: UNUSED_WAIVER, severity: "warning", message: unusedWaiverMessage(each) }),
    ),
  ];
}

export function worstFirst(problems: readonly Problem[]): Problem[] {
  function rank({ code, severity, finding }: Problem): number {
    if (!finding && severity === "error") return -1;
    return GRAVEST.includes(code) ? GRAVEST.indexOf(code) : GRAVEST.length;
  }
  return problems.toSorted(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || rank(a) - rank(b),
  );
}

/** `2 errors, 1 warning, 0 notes` */
export function countProblems(problems: readonly Problem[]): string {
  return countFindings(countBySeverity(problems));
}
