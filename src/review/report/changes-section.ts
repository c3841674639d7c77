import { groupBy } from "../../model/collections.ts";
import { describeDifference, describeEffects } from "../diff/describe-diff.ts";
import type { Difference, ModelDiff } from "../diff/model-diff.ts";
import { aside, badge, type Content, list, table, tag } from "./html.ts";
import { CHANGE_WORDS, type ReportSubject } from "./report-subject.ts";

export function changeList(changes: readonly Difference[]): Content {
  return list(
    changes.map((each) => [badge(CHANGE_WORDS[each.change]), " ", describeDifference(each)]),
    "bare",
  );
}

/** What the change does, and then what it is. */
export function changesSection({ links }: ReportSubject, diff: ModelDiff): Content {
  // A part that has come or gone takes all of its own with it.
  const byPart = Array.from(groupBy(diff.changes, ({ part_id }) => part_id).values(), (changes) => {
    const whole = changes.filter(({ kind, change }) => kind === "part" && change !== "updated");
    return whole.length > 0 ? whole : changes;
  });
  const alike = groupBy(byPart, (changes) =>
    JSON.stringify(changes.map((each) => [each.change, describeDifference(each)])),
  );
  const rows = Array.from(alike.values(), (parts) => [
    links(parts.map(([first]) => first?.part ?? "")),
    changeList(parts[0] ?? []),
  ]);
  return [
    describeEffects(diff).map(({ title, lines }) => [tag("h3", title), list(lines)]),
    rows.length > 0 ? [tag("h3", "What has changed"), table(["Part", "Changes"], rows)] : aside("Nothing has changed."),
  ];
}
