import { writeXml, type XmlElement } from "../../formats/text/write-xml.ts";
import { groupBy } from "../../model/collections.ts";
import type { SourcePlace } from "../../model/diagnostic.ts";
import { kindJudgedBy, verdictKey } from "../verdicts.ts";
import {
  type CheckResult,
  describePlace,
  type PlacedFinding,
  UNUSED_WAIVER,
  unusedWaiverMessage,
} from "./check-model.ts";
import { ruleTeller, runTeller } from "./check-text.ts";

interface Outcome {
  tag: "failure" | "skipped";
  message: string;
  type?: string;
  lines?: string[];
}

interface TestCase extends SourcePlace {
  part: string;
  name: string;
  /** Absent if it has passed. */
  outcome?: Outcome;
}

function caseElement({ part, name, file, line, outcome }: TestCase): XmlElement {
  const element = { name: "testcase", attributes: { classname: part, name, file, line } };
  if (!outcome) return element;
  const { tag, message, type, lines = [] } = outcome;
  const text = tag === "failure" ? [describePlace({ file, line }), message, ...lines].filter(Boolean).join("\n") : "";
  return { ...element, content: [{ name: tag, attributes: { message, type }, content: text }] };
}

function counted(name: string, cases: readonly TestCase[]): XmlElement["attributes"] {
  const having = (tag: Outcome["tag"]): number => cases.filter(({ outcome }) => outcome?.tag === tag).length;
  return { name, tests: cases.length, failures: having("failure"), errors: 0, skipped: having("skipped") };
}

/** GitLab keeps only one of the cases that have the same class and name. */
function withOwnNames(cases: readonly TestCase[]): TestCase[] {
  const lastNumbers = new Map<string, number>();
  return cases.map((each) => {
    const keyOf = (name: string): string => `${each.part} ${name}`;
    let { name } = each;
    let number = lastNumbers.get(keyOf(name)) ?? 1;
    while (lastNumbers.has(keyOf(name))) name = `${each.name} (${++number})`;
    lastNumbers.set(keyOf(name), 1).set(keyOf(each.name), number);
    return { ...each, name };
  });
}

function report(name: string, cases: readonly TestCase[]): string {
  const suite = { name: "testsuite", attributes: counted(name, cases), content: withOwnNames(cases).map(caseElement) };
  return writeXml({ name: "testsuites", attributes: counted("behavior-projector", cases), content: [suite] });
}

/** For what is wrong at a place, and with no one part. */
function failureAt(part: string, place: SourcePlace, type: string, message: string): TestCase {
  return { ...place, part, name: `${type} at ${describePlace(place)}`, outcome: { tag: "failure", message, type } };
}

export function unreadableJunit(target: string, errors: CheckResult["errors"]): string {
  return report(
    target,
    errors.map((each) => failureAt(target, each, each.code, each.message)),
  );
}

/** A case for each rule and scenario, and one for each further finding that fails the check or is waived. */
export function checkJunit(result: CheckResult, strict = false): string {
  const { model, findings, waived, verdicts, unusedWaivers, errors } = result;
  const runOf = runTeller(result);
  const ruleOf = ruleTeller(result);
  const fails = ({ severity }: PlacedFinding): boolean => severity === "error" || (strict && severity === "warning");
  const failure = (finding: PlacedFinding): Outcome => ({
    tag: "failure",
    message: finding.message,
    type: finding.code,
    lines: [...runOf(finding), ...ruleOf(finding)],
  });
  const keyOf = (finding: PlacedFinding): string => verdictKey(kindJudgedBy(finding), finding);
  const open = groupBy(findings, keyOf);
  const accepted = groupBy(waived, keyOf);

  const judged = verdicts.map((each): TestCase => {
    const testCase = { ...each, name: `${each.kind} ${each.name}` };
    if (each.verdict === "passed") return testCase;
    const finding = open.get(verdictKey(each.kind, each))?.find(fails);
    const [waiver] = accepted.get(verdictKey(each.kind, each)) ?? [];
    const message = waiver ? `Waived: ${waiver.reason} ${each.message}` : each.message;
    return { ...testCase, outcome: finding ? failure(finding) : { tag: "skipped", message } };
  });
  const judgedKeys = new Set(verdicts.map((each) => verdictKey(each.kind, each)));
  const root = model.root.name;
  const others = [
    ...errors.map((each) => failureAt(root, each, each.code, each.message)),
    ...findings
      .filter((each) => fails(each) && !judgedKeys.has(keyOf(each)))
      .map((each): TestCase => ({ ...each, name: `${each.code} ${each.name}`, outcome: failure(each) })),
    ...waived
      .filter((each) => !judgedKeys.has(keyOf(each)))
      .map((each): TestCase => {
        const message = `Waived: ${each.reason} ${each.message}`;
        return { ...each, name: `${each.code} ${each.name}`, outcome: { tag: "skipped", message } };
      }),
    ...(strict ? unusedWaivers : []).map((each) => failureAt(root, each, UNUSED_WAIVER, unusedWaiverMessage(each))),
  ];

  // Some CI systems refuse a report without any case.
  return report(
    model.name,
    judged.length + others.length > 0 ? [...judged, ...others] : [{ part: root, name: "check" }],
  );
}
