import type { Location, Log, ReportingDescriptor, Result, ThreadFlowLocation } from "sarif";
import { FINDING_ADVICE, FINDING_MEANINGS } from "../../checks/finding-meanings.ts";
import type { SourcePlace } from "../../model/diagnostic.ts";
import { contentHash } from "../../model/ids.ts";
import { type CheckResult, type PlacedFinding, UNUSED_WAIVER } from "./check-model.ts";
import { ruleTeller, runTeller } from "./check-text.ts";
import { countProblems, listProblems, type Problem, worstFirst } from "./list-problems.ts";

/** GitHub keeps this many results, and refuses a file with five times as many. */
const MOST_RESULTS = 5000;
/** It also refuses over 10 MB after gzip, and only the runs can grow that large. */
const MOST_STEPS = 100_000;
const MORE_RESULTS = "more-results";

/** For what is no finding, the meaning and the advice. */
const OTHER_RULES: Record<string, [string, string]> = {
  [UNUSED_WAIVER]: ["A waiver matches no finding.", "Remove the waiver, or correct its code, part and name."],
  [MORE_RESULTS]: ["There are more results than code scanning keeps.", "`check --format json` lists them all."],
  "skipped-block": ["A diagram has errors, and was left out.", "Mend the diagram at this line."],
  "skipped-file": ["A file has errors, and was left out.", "Mend the file at this line."],
};
const READING_RULE = ["The model cannot be read.", "Mend it at this line. Until then, none of it is checked."];
const WAIVING = "To accept it, list its code with a reason in the waivers file beside the model.";

function ruleOf(id: string): ReportingDescriptor {
  const code = Object.hasOwn(FINDING_MEANINGS, id) ? (id as PlacedFinding["code"]) : undefined;
  const [meaning = "", advice = ""] = code
    ? [FINDING_MEANINGS[code], FINDING_ADVICE[code]]
    : (OTHER_RULES[id] ?? READING_RULE);
  return {
    id,
    shortDescription: { text: meaning },
    fullDescription: { text: `${meaning} ${advice}` },
    help: { text: code ? `${advice} ${WAIVING}` : advice },
  };
}

/** In SARIF, `{0}` stands for an argument, and `[text](target)` is a link. */
function plain(text: string): { text: string } {
  const doubled = text.replace(/[{}]/g, "$&$&");
  return { text: text.includes("](") ? doubled.replace(/[\\[\]]/g, "\\$&") : doubled };
}

function uriOf(file: string): string {
  const encoded = file.split("/").map(encodeURIComponent).join("/");
  if (/^[A-Za-z]:\//.test(file)) return `file:///${encoded.replace("%3A", ":")}`;
  return file.startsWith("/") ? `file://${encoded}` : encoded;
}

function locationOf({ file, line, column }: SourcePlace): Location {
  if (file === undefined) return {};
  // GitHub needs a line, also for what is about the whole file.
  const region = { startLine: line ?? 1, startColumn: column };
  return { physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } };
}

function resultOf(problem: Problem): Result {
  const { code, severity, message } = problem;
  return { ruleId: code, level: severity, message: plain(message), locations: [locationOf(problem)] };
}

/** All of them, or the worst, and a last one that counts the rest. */
function capped(problems: readonly Problem[]): readonly Problem[] {
  if (problems.length <= MOST_RESULTS) return problems;
  const kept = worstFirst(problems);
  const rest = kept.splice(MOST_RESULTS - 1);
  const { severity, file } = rest[0] as Problem;
  return [
    ...kept,
    { code: MORE_RESULTS, severity, file, message: `Left out of these results: ${countProblems(rest)}.` },
  ];
}

/** SARIF 2.1.0. `detailsOf` adds to a problem's result. */
export function sarifLog(
  problems: readonly Problem[],
  version?: string,
  detailsOf = (_: Problem): Partial<Result> => ({}),
): string {
  const kept = capped(problems);
  const codes = [...new Set(kept.map(({ code }) => code))];
  const results = kept.map((each) => ({ ...resultOf(each), ...detailsOf(each), ruleIndex: codes.indexOf(each.code) }));
  const log: Log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "behavior-projector", version, rules: codes.map(ruleOf) } }, results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/** A waived finding is left out, since GitHub ignores suppressions and would open an alert for it. */
export function checkSarif(result: CheckResult, version?: string): string {
  const runOf = runTeller(result);
  const spellRule = ruleTeller(result);
  let stepsLeft = MOST_STEPS;
  return sarifLog(listProblems(result), version, ({ finding, message }) => {
    if (!finding) return {};
    const { code, part, name, element_id, steps, loop_from } = finding;
    const location = locationOf(finding);
    // A code scanner shows a step only if it has a place.
    const stepOf = (line: string): ThreadFlowLocation => ({ location: { ...location, message: plain(line) } });
    const run = runOf(finding);
    stepsLeft -= steps?.length ?? 0;
    return {
      message: plain([message, ...spellRule(finding)].join("\n")),
      locations: [{ ...location, logicalLocations: [{ name, fullyQualifiedName: `${part}.${name}` }] }],
      // By this a code scanner follows a finding whose line has moved.
      partialFingerprints: { "behaviorFinding/v1": contentHash(JSON.stringify([code, part, name, element_id])) },
      codeFlows: run.length > 0 ? [{ threadFlows: [{ locations: run.map(stepOf) }] }] : undefined,
      properties: steps && stepsLeft >= 0 ? { steps, loop_from } : undefined,
    };
  });
}
