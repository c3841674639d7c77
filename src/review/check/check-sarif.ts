import type { Location, Log, Result, ThreadFlowLocation } from "sarif";
import { FINDING_MEANINGS } from "../../checks/finding-meanings.ts";
import type { SourcePlace } from "../../model/diagnostic.ts";
import { contentHash } from "../../model/ids.ts";
import { type CheckResult, type PlacedFinding, UNUSED_WAIVER, unusedWaiverMessage } from "./check-model.ts";
import { ruleTeller, runTeller } from "./check-text.ts";

const MEANINGS: Record<string, string> = {
  ...FINDING_MEANINGS,
  [UNUSED_WAIVER]: "A waiver matches no finding.",
  "skipped-block": "A diagram has errors, and was left out.",
};

/** In SARIF, `[text](target)` is a link. */
function plain(text: string): { text: string } {
  return { text: text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text };
}

function uriOf(file: string): string {
  const encoded = file.split("/").map(encodeURIComponent).join("/");
  if (/^[A-Za-z]:\//.test(file)) return `file:///${encoded.replace("%3A", ":")}`;
  return file.startsWith("/") ? `file://${encoded}` : encoded;
}

function locationOf({ file, line, column }: SourcePlace): Location {
  if (file === undefined) return {};
  const region = line === undefined ? undefined : { startLine: line, startColumn: column };
  return { physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } };
}

function resultOf(finding: PlacedFinding, rule: readonly string[], run: readonly string[]): Result {
  const { code, severity, message, part, name, element_id, steps, loop_from } = finding;
  // A code scanner shows a step only if it has a place.
  const stepOf = (line: string): ThreadFlowLocation => ({ location: { ...locationOf(finding), message: plain(line) } });
  return {
    ruleId: code,
    level: severity,
    message: plain([`${part}: ${message}`, ...rule].join("\n")),
    locations: [{ ...locationOf(finding), logicalLocations: [{ name, fullyQualifiedName: `${part}.${name}` }] }],
    // By this a code scanner follows a finding whose line has moved.
    partialFingerprints: { "behaviorFinding/v1": contentHash(JSON.stringify([code, part, name, element_id])) },
    codeFlows: run.length > 0 ? [{ threadFlows: [{ locations: run.map(stepOf) }] }] : undefined,
    properties: steps && { steps, loop_from },
  };
}

/** SARIF 2.1.0. A waived finding is a result with a suppression. */
export function checkSarif(result: CheckResult, version?: string): string {
  const { findings, waived, unusedWaivers, errors } = result;
  const runOf = runTeller(result);
  const ruleOf = ruleTeller(result);
  const results: Result[] = [
    ...errors.map(
      (each): Result => ({
        ruleId: each.code,
        level: "error",
        message: plain(each.message),
        locations: [locationOf(each)],
      }),
    ),
    ...findings.map((each) => resultOf(each, ruleOf(each), runOf(each))),
    ...waived.map(
      (each): Result => ({
        ...resultOf(each, ruleOf(each), runOf(each)),
        suppressions: [{ kind: "external", justification: each.reason }],
      }),
    ),
    ...unusedWaivers.map(
      (each): Result => ({
        ruleId: UNUSED_WAIVER,
        level: "warning",
        message: plain(unusedWaiverMessage(each)),
        locations: [locationOf(each)],
      }),
    ),
  ];
  const codes = [...new Set(results.map(({ ruleId = "" }) => ruleId))];
  const rules = codes.map((id) => ({ id, shortDescription: { text: MEANINGS[id] ?? id } }));
  const log: Log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "behavior-projector", version, rules } },
        // Where any result says whether it is suppressed, SARIF asks that all do.
        results: results.map((each) => ({
          ...(waived.length > 0 && { suppressions: [] }),
          ...each,
          ruleIndex: codes.indexOf(each.ruleId ?? ""),
        })),
      },
    ],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
