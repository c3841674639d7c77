import { count } from "../../model/count.ts";
import type { CheckResult } from "../check/check-model.ts";
import { summarizeCheck } from "../check/check-text.ts";
import type { Comparison } from "../diff/compare-models.ts";
import { summarizeDiff } from "../diff/describe-diff.ts";
import { DEFAULT_REPORT_PICTURES } from "../formats.ts";
import { REQUIREMENT_VERDICTS } from "../requirements.ts";
import { itemsTable } from "../tables/items-table.ts";
import { changesSection } from "./changes-section.ts";
import { findingsSection } from "./findings-section.ts";
import { aside, badge, type Content, filledTable, Html, html, joined, list } from "./html.ts";
import { groupTitle, partSection, systemFigure } from "./part-section.ts";
import { type LayOut, Pictures } from "./pictures.ts";
import { REPORT_STYLE } from "./report-style.ts";
import { type PartGroup, type ReportSubject, reportSubject } from "./report-subject.ts";
import { requirementsSection, rulesSection, scenariosSection } from "./verdict-sections.ts";

export interface ReportOptions {
  layOut: LayOut;
  /** Of the same model with an earlier version, and what that version is called. */
  comparison?: Comparison;
  base?: string;
  /** How many diagrams are laid out. Sequence diagrams need no layout, and do not count. */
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
  const partList = html`<div class="${groups.length > MANY_SECTIONS && "many"}">${groups.map((group) => parts.get(group))}</div>`;
  const all: [id: string, title: string, content: Content][] = [
    ["changes", `Changes since ${base}`, comparison && changesSection(subject, comparison.diff)],
    ["system", "System", (system || itemList) && [system, itemList]],
    ["requirements", "Requirements", requirementsSection(subject)],
    ["rules", "Rules", rulesSection(subject)],
    ["scenarios", "Scenarios", scenariosSection(subject)],
    ["findings", "Findings", findingsSection(subject)],
    ["parts", "Parts", partList],
  ];
  const sections = all.filter(([, , content]) => content);
  const partLinks = list(
    groups.map((group) => html`<a href="#${group.anchor}">${groupTitle(subject, group, true)}</a>`),
  );
  const contents = sections.map(([id, title]) => html`<a href="#${id}">${title}</a>${id === "parts" && partLinks}`);
  const { leftOut } = pictures;

  const page = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${model.name}: behavior report</title>
<style>${new Html(REPORT_STYLE)}</style>
</head>
<body>
<header><h1>${model.name}</h1>
${summary(subject, base)}${leftOut > 0 && aside(`Left out: ${count(leftOut, "diagram")}. --max-pictures allows more.`)}</header>
<nav aria-label="Contents"><h2>Contents</h2>${list(contents)}</nav>
<main>
${sections.map(([id, title, content]) => html`<section id="${id}"><h2>${title}</h2>\n${content}</section>\n`)}</main>
</body>
</html>
`;
  return { html: page.markup, picturesLeftOut: leftOut };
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
  function tally(title: string, judged: readonly { verdict: string }[]): Content {
    const counts = REQUIREMENT_VERDICTS.flatMap((word) => {
      const { length } = judged.filter(({ verdict }) => verdict === word);
      return length > 0 ? html`${length.toLocaleString("en")} ${badge(word)}` : [];
    });
    return counts.length > 0 && html`<b>${title}:</b> ${joined(counts, ", ")}`;
  }
  const ofKind = (kind: string) => check.verdicts.filter((each) => each.kind === kind);
  const lines = [
    comparison && html`<b>Since ${base}:</b> ${summarizeDiff(comparison.diff)}`,
    tally("Requirements", check.requirements),
    tally("Rules", ofKind("rule")),
    tally("Scenarios", ofKind("scenario")),
    html`<b>Findings:</b> ${summarizeCheck(check)}`,
  ];
  return [
    aside(`A report on the behavior of ${count(model.outline.parts.length, "part")}.`),
    list(lines.filter(Boolean), "bare"),
  ];
}
