import type { TypeDefinition } from "../model/bundle.ts";
import { quote } from "../model/diagnostic.ts";
import { afterSteps } from "../system/running/run.ts";
import { decide } from "../system/search/decide.ts";
import type { Explorer } from "../system/search/explorer.ts";
import { conditionOn, inWords, type SystemPart } from "../system/system-part.ts";
import type { SystemFinding } from "./system-finding.ts";

/** Nothing if the rule is proven to hold. */
export function ruleBroken(
  explorer: Explorer,
  part: SystemPart,
  rule: NonNullable<TypeDefinition["rules"]>[number],
): SystemFinding | undefined {
  const { name, never } = rule;
  const text = never ?? rule.always_reachable ?? "";
  const condition = conditionOn(part, text);
  if (typeof condition === "string") throw new Error(`A rule of a checked model is wrong. ${condition}`);
  const { answer, steps, states, caveats } = decide(explorer, never === undefined ? "trap" : "condition", condition);
  if (answer === "none") return undefined;

  const about = { part, name, severity: "error", view: "state" } as const;
  if (answer === "unknown") {
    const message = `The rule ${quote(name)} could not be decided. ${caveats.join(" ")}`;
    return { ...about, code: "exploration-incomplete", message };
  }
  const what = never === undefined ? `from ${inWords(states)}, no run leads to ${quote(text)}` : `${quote(text)} holds`;
  const message = [`The rule ${quote(name)} is broken ${afterSteps(steps)}: ${what}.`, ...caveats].join(" ");
  return { ...about, code: "rule-broken", message, steps };
}
