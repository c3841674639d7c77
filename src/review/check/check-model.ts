import { countBySeverity, type Finding, type FindingCounts } from "../../checks/finding.ts";
import { groupBy } from "../../model/collections.ts";
import { countListed, type ListedDiagnostic, quote, type SourcePlace } from "../../model/diagnostic.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { type Assessment, assess } from "../assess.ts";
import type { Verdict } from "../verdicts.ts";
import { withPlaces } from "./locate-declarations.ts";
import type { Waiver } from "./read-waivers.ts";

export type PlacedFinding = Finding & SourcePlace;

export interface CheckResult extends Pick<Assessment, "requirements" | "rules"> {
  model: OpenedModel;
  /** Those that no waiver accepts. */
  findings: PlacedFinding[];
  waived: (PlacedFinding & { reason: string })[];
  unusedWaivers: Waiver[];
  verdicts: (Verdict & SourcePlace)[];
  errors: (ListedDiagnostic & SourcePlace)[];
}

export interface CheckModelOptions {
  /** How findings name the model's file. */
  file?: string;
  waivers?: readonly Waiver[];
  /** Of pieces that were left out when the model was read. They fail the check. */
  errors?: readonly ListedDiagnostic[];
}

export function checkModel(
  model: OpenedModel,
  { file, waivers = [], errors = [] }: CheckModelOptions = {},
  { findings, verdicts, rules, requirements }: Assessment = assess(model),
): CheckResult {
  const keyOf = (code: string, part?: string, name?: string): string => JSON.stringify([code, part, name]);
  const places = groupBy(waivers.keys(), (place) => {
    const { code, part, name } = waivers[place] as Waiver;
    return keyOf(code, part, name);
  });
  const unused = new Set(waivers);
  const open: CheckResult["findings"] = [];
  const waived: CheckResult["waived"] = [];
  for (const finding of withPlaces(model, findings, file)) {
    // A waiver's path may leave out the root.
    const accepting = [undefined, finding.part, finding.part.slice(model.root.name.length + 1)]
      .flatMap((part) => [undefined, finding.name].flatMap((name) => places.get(keyOf(finding.code, part, name)) ?? []))
      .sort((a, b) => a - b)
      .map((place) => waivers[place] as Waiver);
    for (const waiver of accepting) unused.delete(waiver);
    if (accepting[0]) waived.push({ ...finding, reason: accepting[0].reason });
    else open.push(finding);
  }
  return {
    model,
    findings: open,
    waived,
    unusedWaivers: [...unused],
    verdicts: withPlaces(model, verdicts, file),
    rules,
    requirements,
    errors: errors.map((each) => ({ file, ...each })),
  };
}

/** A waiver that matches nothing counts as a warning. */
export function countResult({ findings, unusedWaivers, errors }: CheckResult): FindingCounts {
  const { error, warning, note } = countBySeverity(findings);
  return { error: error + countListed(errors), warning: warning + unusedWaivers.length, note };
}

export function hasFailed(result: CheckResult, strict = false): boolean {
  const { error, warning } = countResult(result);
  return error > 0 || (strict && warning > 0);
}

export const UNUSED_WAIVER = "unused-waiver";

export function unusedWaiverMessage({ code, part, name }: Waiver): string {
  const subject = `${name === undefined ? "" : ` for ${quote(name)}`}${part === undefined ? "" : ` in ${quote(part)}`}`;
  return `The waiver of ${code}${subject} matches no finding. Remove it, or correct it.`;
}

/** `file:line`, as far as they are known. */
export function describePlace({ file, line }: SourcePlace): string {
  return file === undefined ? "" : [file, line].filter(Boolean).join(":");
}
