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

/** A case for each rule and scenario, and one for each further finding that fails the check. */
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
  const ofModel = (place: SourcePlace, type: string, message: string): TestCase => ({
    ...place,
    part: model.root.name,
    name: `${type} at ${describePlace(place)}`,
    outcome: { tag: "failure", message, type },
  });
  const others = [
    ...errors.map((each) => ofModel(each, each.code, each.message)),
    ...findings
      .filter((each) => fails(each) && !judgedKeys.has(keyOf(each)))
      .map((each): TestCase => ({ ...each, name: `${each.code} ${each.name}`, outcome: failure(each) })),
    ...(strict ? unusedWaivers : []).map((each) => ofModel(each, UNUSED_WAIVER, unusedWaiverMessage(each))),
  ];

  // Some CI systems refuse a report without any case.
  const cases = judged.length + others.length > 0 ? [...judged, ...others] : [{ part: model.root.name, name: "check" }];
  const suite = { name: "testsuite", attributes: counted(model.name, cases), content: cases.map(caseElement) };
  return writeXml({ name: "testsuites", attributes: counted("behavior-projector", cases), content: [suite] });
}
