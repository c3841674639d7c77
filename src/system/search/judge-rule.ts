import { required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { Rule } from "../../model/machine.ts";
import { afterSteps, type RunStep } from "../running/run.ts";
import { inWords, type SystemPart } from "../system-part.ts";
import { decide, type Goal } from "./decide.ts";
import type { Explorer } from "./explorer.ts";

/** How a rule of one part has come out. */
export interface RuleVerdict {
  part: SystemPart;
  rule: Rule;
  verdict: "passed" | "failed" | "unknown";
  message: string;
  /** The run that breaks it, or that might. Its paths start at the system's top. */
  steps?: RunStep[];
}

/** For each kind of rule: what breaks it, and how that is said of the end of a run. */
const BREACHES: Record<Rule["kind"], { goal: Goal; says(condition: string, states: string): string }> = {
  never: { goal: "condition", says: (condition) => `${condition} holds` },
  always_reachable: { goal: "trap", says: (condition, states) => `from ${states}, no run leads to ${condition}` },
};

/** The one place where a rule gets its verdict. */
export function judgeRule(explorer: Explorer, part: SystemPart, rule: Rule): RuleVerdict {
  const { goal, says } = BREACHES[rule.kind];
  const subject = `The rule ${quote(rule.name)}`;
  const condition = required(part.code.bound.conditions, rule);
  const { answer, steps, states, caveats } = decide(explorer, goal, {
    part,
    condition,
    subject,
    at: rule.condition.at,
  });
  if (answer === "none") return { part, rule, verdict: "passed", message: `${subject} holds.` };
  const opening =
    answer === "found"
      ? `${subject} is broken ${afterSteps(steps ?? [])}: ${says(quote(rule.condition.text), inWords(states))}.`
      : `${subject} could not be decided.${steps ? ` It might be broken ${afterSteps(steps)}.` : ""}`;
  return {
    part,
    rule,
    verdict: answer === "found" ? "failed" : "unknown",
    message: [opening, ...caveats].join(" "),
    steps,
  };
}
