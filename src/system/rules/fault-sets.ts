import type { Rule } from "../../model/machine.ts";
import type { RunStep } from "../running/run.ts";
import type { Explorer } from "../search/explorer.ts";
import { type FaultLimit, hasFaults } from "../search/faults.ts";
import type { SystemPart } from "../system-part.ts";
import { findBreach } from "./judge-rule.ts";
import { type Breach, RuleQuestion } from "./rule-question.ts";

export const MOST_FAULTS = 3;

/** Faults that together break a rule, and of which none can be left out. One that must come twice is listed twice. */
export interface FaultSet {
  faults: string[];
  steps: RunStep[];
  loopFrom?: number;
}

export interface FaultSets {
  sets: FaultSet[];
  /** Set where a search was not decided. There may be more sets of that size or above. */
  open?: { count: number; caveats: string[] };
}

/** Each search allows one fault more, or bars the set that the last has found. So no set holds an earlier one. */
export function findFaultSets(explorer: Explorer, part: SystemPart, rule: Rule): FaultSets {
  const breachWith = (limit?: FaultLimit): Breach => findBreach(new RuleQuestion(explorer, part, rule, limit));
  const setOf = ({ faults = [], steps = [], loopFrom }: Breach): FaultSet => ({ faults, steps, loopFrom });
  const sets: FaultSet[] = [];
  // Some rules need a fault to hold, as one that an alarm can be reached does. To bar it would seem to break them.
  const needsFaults = rule.kind === "reachable" || rule.kind === "always_reachable";
  const own = needsFaults && rule.tolerates !== undefined ? { most: rule.tolerates } : undefined;
  const free = breachWith(own);
  if (free.answer === "none" && (!own || rule.kind === "reachable")) return { sets };
  if (rule.kind === "reachable" || !hasFaults({ machines: explorer.system.parts }))
    return {
      sets: free.answer === "found" ? [setOf(free)] : [],
      open: free.answer === "unknown" ? { count: 0, caveats: free.caveats } : undefined,
    };

  for (let most = 0; most <= MOST_FAULTS; ) {
    const breach = breachWith({ most, without: sets.map(({ faults }) => faults) });
    if (breach.answer === "unknown") return { sets, open: { count: most, caveats: breach.caveats } };
    if (breach.answer === "none") most++;
    else sets.push(setOf(breach));
    if (sets[0]?.faults.length === 0) break;
  }
  return { sets };
}
