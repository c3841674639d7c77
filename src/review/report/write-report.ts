import { count } from "../../model/count.ts";
import type { CheckResult } from "../check/check-model.ts";
import { summarizeCheck } from "../check/check-text.ts";
import type { Comparison } from "../diff/compare-models.ts";
import { summarizeDiff } from "../diff/describe-diff.ts";
import { DEFAULT_REPORT_PICTURES } from "../formats.ts";
import { REQUIREMENT_VERDICTS } from "../requirements.ts";
import { itemsTable } from "../tables/items-table.ts";
import { assumptionsSection } from "./assumptions-section.ts";
import { changesSection } from "./changes-section.ts";
import { findingsSection } from "./findings-section.ts";
import {
  aside,
  badge,
  type Content,
  filledTable,
  joined,
  linkTo,
  list,
  markup,
  tag,
  tagWith,
  writePage,
} from "./html.ts";
import { groupTitle, partSection, systemFigure } from "./part-section.ts";
import { type LayOut, Pictures } from "./pictures.ts";
import { REPORT_STYLE } from "./report-style.ts";
import { type PartGroup, type ReportSubject, reportSubject } from "./report-subject.ts";
import { faultsSection, requirementsSection, rulesSection, scenariosSection } from "./verdict-sections.ts";

export interface ReportOptions {
  layOut: LayOut;
  /** Of the same model with an earlier version, and what that version is called. */
  comparison?: Comparison;
  base?: string;
  /** How many diagrams are laid out. Sequence diagrams and timelines need no layout, and do not count. */
  maxPictures?: number;
}

export interface Report {
  html: string;
  /** How many diagrams `maxPictures` has left out. */
  picturesLeftOut: number;
}

/** With more sections than this, the browser is told to lay out only those in view. */
const MANY_SECTIONS = 50;

/** One HTML file with no script, which loads nothing. */
export async function writeReport(check: CheckResult, options: ReportOptions): Promise<Report> {
  const { layOut, comparison, base = "the earlier version", maxPictures = DEFAULT_REPORT_PICTURES } = options;
  const subject = reportSubject(check, comparison);
  const { model, groups } = subject;
  const pictures = new Pictures(layOut, maxPictures);
  const system = await systemFigure(subject, model.root, pictures);
  const parts = new Map<PartGroup, Content>();
  for (const group of byUrgency(subject)) parts.set(group, await partSection(subject, group, pictures));

  const items = itemsTable(model, model.outline.parts);
  const itemList = filledTable(items.columns, items.rows, "Items");
  const partList = tagWith(
    "div",
    { class: groups.length > MANY_SECTIONS && "many" },
    groups.map((group) => parts.get(group)),
  );
  const all: [id: string, title: string, content: Content][] = [
    ["changes", `Changes since ${base}`, comparison && changesSection(subject, comparison.diff)],
    ["system", "System", (system || itemList) && [system, itemList]],
    ["requirements", "Requirements", requirementsSection(subject)],
    ["rules", "Rules", rulesSection(subject)],
    ["faults", "Faults", faultsSection(subject)],
    ["scenarios", "Scenarios", scenariosSection(subject)],
    ["findings", "Findings", findingsSection(subject)],
    ["assumptions", "What the verdicts rest on", assumptionsSection(subject)],
    ["parts", "Parts", partList],
  ];
  const sections = all.filter(([, , content]) => content);
  const partLinks = list(groups.map((group) => linkTo(group.anchor, groupTitle(subject, group, true))));
  const contents = sections.map(([id, title]) => [linkTo(id, title), id === "parts" && partLinks]);
  const { leftOut } = pictures;

  const omission = leftOut > 0 && aside(`Left out: ${count(leftOut, "diagram")}. --max-pictures allows more.`);
  const main = sections.map(([id, title, content]) => tagWith("section", { id }, tag("h2", title), content));
  const body = tag(
    "body",
    tag("header", tag("h1", model.name), summary(subject, base), omission),
    tagWith("nav", { "aria-label": "Contents" }, tag("h2", "Contents"), list(contents)),
    tag("main", main),
  );
  return { html: writePage(tagWith("html", { lang: "en" }, head(model.name), body)), picturesLeftOut: leftOut };
}

function head(modelName: string): Content {
  const policy = "default-src 'none'; style-src 'unsafe-inline'";
  return tag(
    "head",
    tagWith("meta", { charset: "utf-8" }),
    tagWith("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    tagWith("meta", { "http-equiv": "Content-Security-Policy", content: policy }),
    tag("title", `${modelName}: behavior report`),
    tag("style", markup(REPORT_STYLE)),
  );
}

/** Where not all can be drawn, what has changed comes first, then what has findings, then what holds other parts. */
function byUrgency({ model, groups, check }: ReportSubject): PartGroup[] {
  const flawed = new Set(check.findings.map(({ part_id }) => part_id));
  const rankOf = ({ changes, parts }: PartGroup): number =>
    [
      changes.length > 0,
      parts.some(({ id }) => flawed.has(id)),
      model.tree.childrenOf(parts[0]).size > 0,
      true,
    ].indexOf(true);
  const ranked = groups.map((group) => ({ group, rank: rankOf(group) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ group }) => group);
}

function summary({ model, check, comparison }: ReportSubject, base: string): Content {
  const titled = (title: string, content: Content): Content => [tag("b", `${title}:`), " ", content];
  function tally(title: string, judged: readonly { verdict: string }[]): Content {
    const counts = REQUIREMENT_VERDICTS.flatMap((word) => {
      const { length } = judged.filter(({ verdict }) => verdict === word);
      return length > 0 ? [[length.toLocaleString("en"), " ", badge(word)]] : [];
    });
    return counts.length > 0 && titled(title, joined(counts, ", "));
  }
  const ofKind = (kind: string) => check.verdicts.filter((each) => each.kind === kind);
  const lines = [
    comparison && titled(`Since ${base}`, summarizeDiff(comparison.diff)),
    tally("Requirements", check.requirements),
    tally("Rules", ofKind("rule")),
    tally("Scenarios", ofKind("scenario")),
    titled("Findings", summarizeCheck(check)),
  ];
  return [
    aside(`A report on the behavior of ${count(model.outline.parts.length, "part")}.`),
    list(lines.filter(Boolean), "bare"),
  ];
}
