import { groupBy } from "../../model/collections.ts";
import { count } from "../../model/count.ts";
import type { PartOutline } from "../../records/outline.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import type { CheckResult } from "../check/check-model.ts";
import type { Comparison } from "../diff/compare-models.ts";
import { describeDifference } from "../diff/describe-diff.ts";
import type { Difference } from "../diff/model-diff.ts";
import { badge, type Content, joined, linkTo } from "./html.ts";

/** Parts of one type that have changed alike, or not at all. The report shows the first for all of them. */
export interface PartGroup {
  anchor: string;
  parts: [PartOutline, ...PartOutline[]];
  changes: Difference[];
}

/** What every section of a report is written from. */
export interface ReportSubject {
  model: OpenedModel;
  check: CheckResult;
  comparison?: Comparison;
  groups: PartGroup[];
  /** A part's path, which leads to its section if the model still has the part. */
  link(path: string): Content;
  /** The same for several, of which only the first few are named. */
  links(paths: readonly string[]): Content;
  /** Says whether a part's rule, scenario or requirement is new or has changed. */
  mark(path: string | null, kind: Difference["kind"], name: string): Content;
}

export const CHANGE_WORDS = { created: "added", updated: "changed", deleted: "removed" } as const;

const MOST_LINKS = 12;

export function reportSubject(check: CheckResult, comparison?: Comparison): ReportSubject {
  const { model } = check;
  const changes = comparison?.diff.changes ?? [];
  const byPart = groupBy(changes, ({ part_id }) => part_id);
  const changesOf = (part: PartOutline): Difference[] => byPart.get(part.id) ?? [];
  const alike = groupBy(model.tree.below(model.root, Number.POSITIVE_INFINITY), (part) =>
    JSON.stringify([
      part.type_hash,
      part.values,
      // A type says nothing of the parts inside, so two parts of one type can hold different ones.
      model.tree.childrenOf(part).size > 0 && part.id,
      changesOf(part).map((each) => [
        each.change,
        each.kind === "part" && !each.before ? "" : describeDifference(each),
      ]),
    ]),
  );
  const groups = Array.from(alike.values(), (list, index): PartGroup => {
    const parts = list as PartGroup["parts"];
    return { anchor: `part-${index + 1}`, parts, changes: changesOf(parts[0]) };
  });
  const anchors = new Map(
    groups.flatMap(({ anchor, parts }) => parts.map((part) => [model.tree.pathOf(part), anchor])),
  );
  const marks = new Map(changes.map(({ part, kind, name, change }) => [JSON.stringify([part, kind, name]), change]));

  const link = (path: string): Content => {
    const anchor = anchors.get(path);
    return anchor ? linkTo(anchor, path) : path;
  };
  return {
    model,
    check,
    comparison,
    groups,
    link,
    links: (paths) => [
      joined(paths.slice(0, MOST_LINKS).map(link), ", "),
      paths.length > MOST_LINKS && ` and ${count(paths.length - MOST_LINKS, "more part")}`,
    ],
    mark(path, kind, name) {
      const change = marks.get(JSON.stringify([path, kind, name]));
      return change && [" ", badge(CHANGE_WORDS[change])];
    },
  };
}
