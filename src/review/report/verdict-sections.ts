import { describeValues } from "../../checks/requirement-fails.ts";
import { groupBy, required } from "../../model/collections.ts";
import { count } from "../../model/count.ts";
import { termsOf } from "../../model/resolve-rules.ts";
import type { RunViewHead } from "../../records/views.ts";
import { MOST_FAULTS } from "../../system/rules/fault-sets.ts";
import type { RuleVerdict } from "../../system/rules/judge-rule.ts";
import { scenariosIn } from "../../system/scenarios/list-scenarios.ts";
import { hasFaults } from "../../system/search/faults.ts";
import { shapeSequenceView } from "../../system/sequence-view.ts";
import { storyOfRule, storyOfScenario, type Teller } from "../../system/stories.ts";
import { shapeTimelineView } from "../../system/timeline-view.ts";
import { type CheckResult, describePlace } from "../check/check-model.ts";
import { unlessTooLong } from "../describe-run.ts";
import type { JudgedConstraint } from "../requirements.ts";
import { faultsTable } from "../tables/faults-table.ts";
import { type Verdict, verdictKey } from "../verdicts.ts";
import { aside, badge, type Content, filledTable, list, table, tag } from "./html.ts";
import { runFigure } from "./pictures.ts";
import type { ReportSubject } from "./report-subject.ts";

type Placed = CheckResult["verdicts"][number];

const NO_PROVENANCE = { model: null, revision: null };
/** Drawing a rule's run takes a simulation of the whole model. The findings list the steps of further ones. */
const MOST_RUNS_DRAWN = 20;

function constraintEntry(constraint: JudgedConstraint): Content {
  const { name, to, condition, verdict, reason } = constraint;
  const grounds = [describeValues(constraint), reason].filter(Boolean).map(aside);
  return [
    badge(verdict),
    ` constraint ${name}`,
    to && ` for ${to}`,
    condition && [": ", tag("code", condition)],
    grounds,
  ];
}

export function requirementsSection({ model, check, links, mark }: ReportSubject): Content {
  const describe = ({ kind, part, name, says, verdict }: Verdict): Content => [
    badge(verdict),
    ` ${kind} ${name}${part === model.root.name ? "" : ` of ${part}`}`,
    says && aside(tag("code", says)),
  ];
  const rows = check.requirements.map(
    ({ name, label, text, part, allocated_to, verified_by, constraints, verdict }) => [
      [name, mark(part, "requirement", `${model.root.name}.${name}`.slice((part?.length ?? 0) + 1))],
      part === null ? "(not declared in the model)" : [label && [tag("b", label), tag("br")], text],
      links(allocated_to),
      list([...constraints.map(constraintEntry), ...verified_by.map(describe)], "bare"),
      badge(verdict),
    ],
  );
  return filledTable(["Requirement", "Text", "Allocated to", "Verified by", "Verdict"], rows);
}

/** Those of one kind. Where parts of one type have come to one verdict, the first stands for them all. */
function alikeVerdicts({ model, check }: ReportSubject, kind: Verdict["kind"]): [first: Placed, parts: string[]][] {
  const alike = groupBy(
    check.verdicts.filter((each) => each.kind === kind),
    ({ part_id, name, verdict }) => JSON.stringify([required(model.tree, part_id).type_hash, name, verdict]),
  );
  return Array.from(alike.values(), (same) => [same[0] as Placed, same.map(({ part }) => part)]);
}

export function rulesSection(subject: ReportSubject): Content {
  const { model, check, links, mark } = subject;
  const rules = alikeVerdicts(subject, "rule");
  const judged = new Map(
    check.rules.map((each) => [verdictKey("rule", { part_id: each.part.id, ...each.rule }), each]),
  );
  const judgedAs = (rule: Placed): RuleVerdict => required(judged, verdictKey("rule", rule));
  const rows = rules.map(([first, parts]) => {
    const { name, part, verdict, verifies } = first;
    const terms = termsOf(judgedAs(first).rule).map(([key, text]) => [`${key.replace("_", " ")}: `, tag("code", text)]);
    return [[name, mark(part, "rule", name)], links(parts), list(terms, "bare"), verifies.join(", "), badge(verdict)];
  });

  const failures = rules.filter(([{ verdict }]) => verdict !== "passed");
  const explained = failures.map(([rule, parts], index) => {
    const own = judgedAs(rule);
    const figures =
      index < MOST_RUNS_DRAWN &&
      own.steps &&
      runFigures(model.root, (onlooker) => storyOfRule(model.system(), own, onlooker));
    return [heading(subject, rule, parts), figures || tag("p", rule.message)];
  });
  return rows.length > 0 && [filledTable(["Rule", "Part", "Says", "Verifies", "Verdict"], rows), explained];
}

/** The sequence diagram, and above it the timeline if the run takes time. Nothing if it is empty, or too long to play. */
function runFigures(owner: RunViewHead["part"], tell: Teller): Content {
  const sequence = unlessTooLong(() => shapeSequenceView(owner, NO_PROVENANCE, tell));
  const shown = [...(sequence?.messages ?? []), ...(sequence?.marks ?? [])];
  if (!sequence || shown.length === 0) return undefined;
  const takesTime = shown.some(({ time = 0 }) => time > 0);
  return [takesTime && runFigure(shapeTimelineView(owner, NO_PROVENANCE, tell)), runFigure(sequence)];
}

/** Only where the model has both rules and faults. */
export function faultsSection({ model, check }: ReportSubject): Content {
  if (check.rules.length === 0 || !hasFaults({ machines: model.system().parts })) return undefined;
  const { columns, rows } = faultsTable(model, model.outline.parts);
  const most = count(MOST_FAULTS, "fault");
  return rows.length > 0
    ? [
        aside(`Each smallest set of up to ${most} that breaks a rule, whatever the rule tolerates.`),
        table(columns, rows),
      ]
    : aside(`No set of up to ${most} breaks a rule.`);
}

export function scenariosSection(subject: ReportSubject): Content {
  const { model } = subject;
  const byPart = groupBy(scenariosIn(model, model.system()), ({ part }) => part.id);
  const sections = alikeVerdicts(subject, "scenario").map(([scenario, parts]) => {
    const { name, part_id, message } = scenario;
    const own = required(byPart, part_id);
    const doc = own.find((each) => each.scenario.definition.name === name)?.scenario.definition.doc;
    const figures = runFigures(model.systemPart(part_id), (onlooker) => storyOfScenario(own, name, onlooker));
    const run = figures || tag("p", message);
    return [heading(subject, scenario, parts), doc && tag("p", doc), run];
  });
  return sections.length > 0 && sections;
}

function heading({ links, mark }: ReportSubject, judged: Placed, parts: readonly string[]): Content {
  const { kind, name, part, verdict, verifies } = judged;
  const place = describePlace(judged);
  const facts = [
    ["Of ", links(parts), place && `, at ${place}`, "."],
    verifies.length > 0 && ` It verifies ${verifies.join(", ")}.`,
  ];
  return [tag("h3", name, " ", badge(verdict), mark(part, kind, name)), aside(facts)];
}
