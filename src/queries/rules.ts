import { z } from "zod";
import { RULE_KINDS } from "../model/bundle.ts";
import { spellRule } from "../model/resolve-rules.ts";
import { verdictSchema } from "../review/verdicts.ts";
import { type OpenedModel, pathOfId } from "../system/opened-model.ts";
import type { RuleVerdict } from "../system/rules/judge-rule.ts";
import type { Found } from "../views/find-part.ts";

/** A rule as it is written, and how it has come out. */
export const judgedRuleSchema = verdictSchema.extend({
  kind: z.enum(RULE_KINDS),
  condition: z.string(),
  says: verdictSchema.shape.says.unwrap(),
  doc: z.string().optional(),
});
export type JudgedRule = z.infer<typeof judgedRuleSchema>;

export function judgedRule(model: OpenedModel, { part, rule, verdict, message }: RuleVerdict): JudgedRule {
  const { kind, name, condition, verifies, doc } = rule;
  const place = { part: pathOfId(model, part.id), part_id: part.id };
  return { kind, ...place, name, doc, condition: condition.text, says: spellRule(rule), verdict, message, verifies };
}

/** Those of a part and of all below it. */
export function rulesWithin({ model, part }: Found<OpenedModel>, rules: readonly JudgedRule[]): JudgedRule[] {
  const ids = new Set(model.tree.below(part, Number.POSITIVE_INFINITY).map(({ id }) => id));
  return rules.filter(({ part_id }) => ids.has(part_id));
}
