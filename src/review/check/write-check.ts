import { assumptionsOf } from "../../system/assumptions.ts";
import type { CheckFormat } from "../formats.ts";
import { checkGithub, githubAnnotations } from "./check-github.ts";
import { checkJunit, unreadableJunit } from "./check-junit.ts";
import type { CheckResult } from "./check-model.ts";
import { checkSarif, sarifLog } from "./check-sarif.ts";
import { checkText } from "./check-text.ts";
import { readingProblems } from "./list-problems.ts";

export interface WriteCheckOptions {
  /** Warnings are failures in JUnit too. */
  strict?: boolean;
  /** The tool's version, for SARIF. */
  version?: string;
}

/** `findings` and `next` are as the route has them. */
function checkJson({ model, findings, waived, unusedWaivers, verdicts, errors }: CheckResult): string {
  const assumptions = assumptionsOf(model.system());
  const answer = { findings, next: null, waived, unused_waivers: unusedWaivers, verdicts, assumptions, errors };
  return `${JSON.stringify(answer, null, 2)}\n`;
}

export function writeCheck(
  result: CheckResult,
  format: CheckFormat,
  { strict, version }: WriteCheckOptions = {},
): string {
  if (format === "sarif") return checkSarif(result, version);
  if (format === "github") return checkGithub(result);
  if (format === "junit") return checkJunit(result, strict);
  return format === "json" ? checkJson(result) : checkText(result);
}

/** For a model that cannot be read. A CI system needs a report all the same, and the other formats give nothing. */
export function writeUnreadable(
  target: string,
  errors: CheckResult["errors"],
  format: CheckFormat,
  version?: string,
): string {
  if (format === "sarif") return sarifLog(readingProblems(errors), version);
  if (format === "junit") return unreadableJunit(target, errors);
  return format === "github" ? githubAnnotations(readingProblems(errors)) : "";
}
