import { describeValues } from "../../checks/requirement-fails.ts";
import { groupBy, required } from "../../model/collections.ts";
import { scenariosIn } from "../../system/scenarios/list-scenarios.ts";
import { shapeSequenceView } from "../../system/sequence-view.ts";
import { storyOfRun, storyOfScenario } from "../../system/stories.ts";
import { type CheckResult, describePlace } from "../check/check-model.ts";
import type { JudgedConstraint } from "../requirements.ts";
import { kindJudgedBy, type Verdict, verdictKey } from "../verdicts.ts";
import { aside, badge, type Content, filledTable, list, tag } from "./html.ts";
import { sequenceFigure } from "./pictures.ts";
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
  const describe = ({ kind, part, name, verdict }: Verdict): Content => [
    badge(verdict),
    ` ${kind} ${name}${part === model.root.name ? "" : ` of ${part}`}`,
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
  const rows = rules.map(([{ name, part, part_id, verdict, verifies }, parts]) => {
    const rule = model.systemPart(part_id).type.rules?.find((each) => each.name === name);
    const says = [
      rule?.never === undefined ? "always reachable: " : "never: ",
      tag("code", rule?.never ?? rule?.always_reachable),
    ];
    return [[name, mark(part, "rule", name)], links(parts), says, verifies.join(", "), badge(verdict)];
  });

  const findings = groupBy([...check.findings, ...check.waived], (each) => verdictKey(kindJudgedBy(each), each));
  const failures = rules.filter(([{ verdict }]) => verdict !== "passed");
  const explained = failures.map(([rule, parts], index) => {
    const { name, verdict, message } = rule;
    const steps = index < MOST_RUNS_DRAWN && findings.get(verdictKey("rule", rule))?.[0]?.steps;
    const story = steps && steps.length > 0 && storyOfRun(model.system(), { steps });
    const view =
      story && shapeSequenceView(model.root, NO_PROVENANCE, { ...story, name, verdict, failure: { message } });
    return [heading(subject, rule, parts), view ? sequenceFigure(view) : tag("p", message)];
  });
  return rows.length > 0 && [filledTable(["Rule", "Part", "Says", "Verifies", "Verdict"], rows), explained];
}

export function scenariosSection(subject: ReportSubject): Content {
  const { model } = subject;
  const byPart = groupBy(scenariosIn(model, model.system()), ({ part }) => part.id);
  const sections = alikeVerdicts(subject, "scenario").map(([scenario, parts]) => {
    const { name, part_id, message } = scenario;
    const own = required(byPart, part_id);
    const doc = own.find((each) => each.scenario.definition.name === name)?.scenario.definition.doc;
    const view = shapeSequenceView(model.systemPart(part_id), NO_PROVENANCE, storyOfScenario(own, name));
    const run = view.messages.length > 0 ? sequenceFigure(view) : tag("p", message);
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
