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
function checkJson({ findings, waived, unusedWaivers, verdicts, errors }: CheckResult): string {
  return `${JSON.stringify({ findings, next: null, waived, unused_waivers: unusedWaivers, verdicts, errors }, null, 2)}\n`;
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
