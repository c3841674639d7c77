import { describeConstraint } from "../../checks/requirement-fails.ts";
import type { PartOutline } from "../../records/outline.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { assess } from "../assess.ts";
import { type JudgedConstraint, type TracedRequirement, traceRequirements } from "../requirements.ts";
import { spellLongRules, type Verdict, verdictKey } from "../verdicts.ts";
import { SEPARATOR, type Table } from "./table.ts";

function describeJudged(constraint: JudgedConstraint): string {
  const { name, to, verdict } = constraint;
  const says = describeConstraint(constraint);
  return `constraint ${name}${to ? ` for ${to}` : ""} (${verdict})${says && `: ${says}`}`;
}

/** The requirements that these parts declare, are allocated or verify. */
export function requirementsTable(model: OpenedModel, parts: readonly PartOutline[]): Table {
  const paths = new Set<string | null>(parts.map(model.tree.pathOf));
  const isTheirs = ({ part, allocated_to, verified_by }: TracedRequirement): boolean =>
    [part, ...allocated_to, ...verified_by.map((verdict) => verdict.part)].some((path) => paths.has(path));
  const needsSearch = model
    .system()
    .parts.some(({ type }) => [...type.scenarios, ...(type.rules ?? [])].some(({ verifies }) => verifies));
  const { requirements, rules } = needsSearch
    ? assess(model)
    : { requirements: traceRequirements(model, []), rules: [] };
  const spelled = spellLongRules(rules);
  function describe(judged: Verdict): string {
    const { kind, part, name, verdict } = judged;
    const says = spelled.get(verdictKey(kind, judged));
    return `${kind} ${name}${part === model.root.name ? "" : ` of ${part}`} (${verdict})${says ? `: ${says}` : ""}`;
  }
  const theirs = requirements.filter(isTheirs);
  const failures = theirs.flatMap(({ name: requirement, verified_by }) =>
    verified_by.flatMap(({ kind, part_id, name, verdict }) =>
      verdict === "failed" ? { requirement, kind, part_id, name } : [],
    ),
  );
  return {
    columns: ["Requirement", "Name", "Text", "Allocated to", "Verified by", "Verdict"],
    rows: theirs.map(({ name, label, text, part, allocated_to, verified_by, constraints, verdict }) => [
      name,
      label,
      part === null ? "(not declared in the model)" : text,
      allocated_to.join(SEPARATOR),
      [...constraints.map(describeJudged), ...verified_by.map(describe)].join(SEPARATOR),
      verdict,
    ]),
    ...(failures.length > 0 && { failures }),
  };
}
