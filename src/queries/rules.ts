import * as z from "zod";
import { RULE_KINDS } from "../model/bundle.ts";
import { nodesOf } from "../model/code/tree.ts";
import { required } from "../model/collections.ts";
import { idPrefix } from "../model/ids.ts";
import { stateId } from "../model/local-ids.ts";
import type { Rule } from "../model/machine.ts";
import { spellRule } from "../model/resolve-rules.ts";
import { verdictSchema } from "../review/verdicts.ts";
import { type OpenedModel, pathOfId } from "../system/opened-model.ts";
import type { RuleVerdict } from "../system/rules/judge-rule.ts";
import type { SystemPart } from "../system/system-part.ts";
import type { Found } from "../views/find-part.ts";

/** A rule as it is written, and how it has come out. */
export const judgedRuleSchema = verdictSchema.extend({
  kind: z.enum(RULE_KINDS),
  condition: z.string(),
  says: verdictSchema.shape.says.unwrap(),
  doc: z.string().optional(),
  state_ids: z.array(z.string()).describe("The states that its conditions name."),
  has_faults: z.boolean().describe("Some part that it is judged with has an event that is marked as a fault."),
});
export type JudgedRule = z.infer<typeof judgedRuleSchema>;

export function judgedRule(
  model: OpenedModel,
  { part, rule, verdict, message }: RuleVerdict,
  has_faults: boolean,
): JudgedRule {
  const { kind, name, condition, verifies, doc } = rule;
  const place = { part: pathOfId(model, part.id), part_id: part.id };
  const written = { doc, condition: condition.text, says: spellRule(rule) };
  return {
    kind,
    ...place,
    name,
    ...written,
    verdict,
    message,
    verifies,
    state_ids: statesNamedBy(part, rule),
    has_faults,
  };
}

function statesNamedBy(part: SystemPart, { trigger, condition, until }: Rule): string[] {
  const ids = [trigger ?? [], condition, until ?? []]
    .flat()
    .flatMap((written) => nodesOf(required(part.code.bound.conditions, written)))
    .flatMap((node) => (node.op === "state" ? idPrefix(part.below(node.part).id) + stateId(node.state) : []));
  return [...new Set(ids)];
}

/** Those of a part and of all below it. */
export function rulesWithin({ model, part }: Found<OpenedModel>, rules: readonly JudgedRule[]): JudgedRule[] {
  const ids = new Set(model.tree.below(part, Number.POSITIVE_INFINITY).map(({ id }) => id));
  return rules.filter(({ part_id }) => ids.has(part_id));
}
