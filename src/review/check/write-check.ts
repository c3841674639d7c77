import { assumptionsOf } from "../../system/assumptions.ts";
import type { CheckFormat } from "../formats.ts";
import { checkJunit } from "./check-junit.ts";
import type { CheckResult } from "./check-model.ts";
import { checkSarif } from "./check-sarif.ts";
import { checkText } from "./check-text.ts";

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
  if (format === "junit") return checkJunit(result, strict);
  return format === "json" ? checkJson(result) : checkText(result);
}
