import * as z from "zod";
import type { Searched } from "../checks/find-across-parts.ts";
import type { Finding } from "../checks/finding.ts";
import { spellRule } from "../model/resolve-rules.ts";
import { type OpenedModel, pathOfId } from "../system/opened-model.ts";
import type { RuleVerdict } from "../system/rules/judge-rule.ts";
import { scenarioVerdictSchema, verdictOn } from "../system/scenarios/list-scenarios.ts";

/** How a rule or a scenario of one part has come out. */
export const verdictSchema = z.object({
  kind: z.enum(["rule", "scenario"]),
  /** From the root on, as in a finding. */
  part: z.string(),
  part_id: z.string(),
  name: z.string(),
  says: z.string().optional().describe("A rule, spelled whole on one line."),
  verdict: scenarioVerdictSchema.shape.verdict,
  message: z.string(),
  verifies: z.array(z.string()),
});
export type Verdict = z.infer<typeof verdictSchema>;

/** Whether the finding says that a rule or a scenario has not passed, and of which kind that is. */
export function kindJudgedBy({ code, severity }: Finding): Verdict["kind"] | undefined {
  if (code === "exploration-incomplete") return severity === "error" ? "rule" : "scenario";
  return code === "rule-broken" ? "rule" : code === "scenario-fails" ? "scenario" : undefined;
}

export function verdictKey(kind: string | undefined, { part_id, name }: Pick<Verdict, "part_id" | "name">): string {
  return JSON.stringify([kind, part_id, name]);
}

/** By `verdictKey`, the rules that are more than one condition, spelled whole. A message leaves out some of their terms. */
export function spellLongRules(rules: readonly RuleVerdict[]): Map<string, string> {
  const long = rules.filter(({ rule }) => rule.trigger || rule.tolerates !== undefined);
  return new Map(long.map(({ part, rule }) => [verdictKey("rule", { part_id: part.id, ...rule }), spellRule(rule)]));
}

/** The rules first. */
export function listVerdicts(model: OpenedModel, { rules, scenarios }: Omit<Searched, "findings">): Verdict[] {
  return [
    ...rules.map(({ part: { id }, rule, verdict, message }): Verdict => {
      const { name, verifies } = rule;
      return {
        kind: "rule",
        part: pathOfId(model, id),
        part_id: id,
        name,
        says: spellRule(rule),
        verdict,
        message,
        verifies,
      };
    }),
    ...scenarios.map((scenario): Verdict => {
      const { part_id, name, verdict, message, verifies = [] } = verdictOn(scenario);
      return { kind: "scenario", part: pathOfId(model, part_id), part_id, name, verdict, message, verifies };
    }),
  ];
}
