import { z } from "zod";
import type { Finding } from "../checks/finding.ts";
import { groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { type OpenedModel, pathOfId } from "../system/opened-model.ts";
import { scenariosIn, scenarioVerdictSchema, verdictOn } from "../system/scenarios/list-scenarios.ts";

/** How a rule or a scenario of one part has come out. */
export const verdictSchema = z.object({
  kind: z.enum(["rule", "scenario"]),
  /** From the root on, as in a finding. */
  part: z.string(),
  part_id: z.string(),
  name: z.string(),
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

/** The rules first. `findings` are all of the model's: a rule that has none is proven, and is not searched again. */
export function listVerdicts(model: OpenedModel, findings: readonly Finding[]): Verdict[] {
  const system = model.system();
  const failures = groupBy(findings, (finding) => verdictKey(kindJudgedBy(finding), finding));
  const rules = system.parts.flatMap(({ id: part_id, type }) =>
    (type.rules ?? []).map(({ name, verifies = [] }): Verdict => {
      const [failure] = failures.get(verdictKey("rule", { part_id, name })) ?? [];
      const verdict = !failure ? "passed" : failure.code === "rule-broken" ? "failed" : "unknown";
      const message = failure?.message ?? `The rule ${quote(name)} holds.`;
      return { kind: "rule", part: pathOfId(model, part_id), part_id, name, verdict, message, verifies };
    }),
  );
  const scenarios = scenariosIn(model, system).map((scenario): Verdict => {
    const { part_id, name, verdict, message, verifies = [] } = verdictOn(scenario);
    return { kind: "scenario", part: pathOfId(model, part_id), part_id, name, verdict, message, verifies };
  });
  return [...rules, ...scenarios];
}
