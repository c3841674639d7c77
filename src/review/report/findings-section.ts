import { SEVERITIES } from "../../checks/finding.ts";
import type { SourcePlace } from "../../model/diagnostic.ts";
import { describePlace, type PlacedFinding, UNUSED_WAIVER, unusedWaiverMessage } from "../check/check-model.ts";
import { runTeller } from "../check/check-text.ts";
import { findingKey } from "../diff/list-effects.ts";
import { aside, badge, type Content, filledTable, list, tagWith } from "./html.ts";
import type { ReportSubject } from "./report-subject.ts";

function says(message: string, code: string, place: SourcePlace): Content {
  const where = describePlace(place);
  return [message, " ", tagWith("span", { class: "aside" }, `(${code}${where && ` at ${where}`})`)];
}

export function findingsSection({ check, comparison, link }: ReportSubject): Content {
  const { findings, waived, unusedWaivers, errors } = check;
  const runOf = runTeller(check);
  const added = new Set(comparison?.diff.findings.new.map(findingKey));
  const rowOf = (finding: PlacedFinding): Content[] => [
    [badge(finding.severity), added.has(findingKey(finding)) && [" ", badge("new")]],
    link(finding.part),
    [says(finding.message, finding.code, finding), list(runOf(finding), "bare steps")],
  ];
  const rowsOf = (severity: string): Content[][] => findings.filter((each) => each.severity === severity).map(rowOf);
  const [ofErrors = [], ofWarnings = [], ofNotes = []] = SEVERITIES.map(rowsOf);
  const rows = [
    ...errors.map((each) => [badge("error"), "", says(each.message, each.code, each)]),
    ...ofErrors,
    ...ofWarnings,
    ...unusedWaivers.map((each) => [badge("warning"), "", says(unusedWaiverMessage(each), UNUSED_WAIVER, each)]),
    ...ofNotes,
  ];
  const columns = ["Severity", "Part", "Finding"];
  const waivedRows = waived.map((each) => [...rowOf(each), each.reason]);
  return [
    filledTable(columns, rows) || aside(waived.length > 0 ? "All findings are waived." : "There are no findings."),
    filledTable([...columns, "Reason"], waivedRows, "Waived"),
  ];
}
