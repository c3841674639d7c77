import type { Finding } from "../../checks/finding.ts";
import { countFindings } from "../../model/count.ts";
import type { SourcePlace } from "../../model/diagnostic.ts";
import { printableLines } from "../../model/printable.ts";
import { abridge, describeFound, describeInput, describeLoop } from "../describe-run.ts";
import { kindJudgedBy, spellLongRules, verdictKey } from "../verdicts.ts";
import { type CheckResult, countResult, describePlace, UNUSED_WAIVER, unusedWaiverMessage } from "./check-model.ts";

/** Telling what a run does takes a simulation of the whole model. Further runs, and those of notes, list only inputs. */
const MOST_RUNS_TOLD = 20;

/** Returns a function that gives the lines of a finding's run. */
export function runTeller({ model, findings }: CheckResult): (finding: Finding) => string[] {
  const told = new Set<Finding>(
    findings.filter(({ steps, severity }) => steps && severity !== "note").slice(0, MOST_RUNS_TOLD),
  );
  return (finding) => {
    const { steps = [], loop_from } = finding;
    if (steps.length === 0) return [];
    const heading = finding.code === "exploration-incomplete" ? ["This run might happen:"] : [];
    if (told.has(finding)) return [...heading, ...abridge(describeFound(model.system(), steps, loop_from))];
    const loop = loop_from === undefined ? [] : [describeLoop(steps, loop_from)];
    return [...heading, `by ${[...abridge(steps.map(describeInput)), ...loop].join(", ")}`];
  };
}

/** Returns a function that gives a line with the whole rule that a finding is about, where its message does not. */
export function ruleTeller({ rules }: CheckResult): (finding: Finding) => string[] {
  const spelled = spellLongRules(rules);
  return (finding) => {
    const says = spelled.get(verdictKey(finding.code === "rule-vacuous" ? "rule" : kindJudgedBy(finding), finding));
    return says === undefined ? [] : [`The rule says: ${says}`];
  };
}

/** `2 errors, 1 warning, 0 notes, 3 waived` */
export function summarizeCheck(result: CheckResult): string {
  const { length } = result.waived;
  return `${countFindings(countResult(result))}${length > 0 ? `, ${length.toLocaleString("en")} waived` : ""}`;
}

export function checkText(result: CheckResult): string {
  const runOf = runTeller(result);
  const ruleOf = ruleTeller(result);
  const at = (place: SourcePlace, text: string): string => [describePlace(place), text].filter(Boolean).join(": ");
  const lines = [
    ...result.findings.flatMap((finding) => [
      at(finding, `${finding.part}: ${finding.severity}: ${finding.message} (${finding.code})`),
      ...[...runOf(finding), ...ruleOf(finding)].map((line) => `    ${line}`),
    ]),
    ...result.unusedWaivers.map((waiver) => at(waiver, `warning: ${unusedWaiverMessage(waiver)} (${UNUSED_WAIVER})`)),
    `${result.model.name}: ${summarizeCheck(result)}`,
  ];
  return printableLines(lines);
}
