import type { OpenedModel } from "../../system/opened-model.ts";
import { scenariosIn } from "../../system/scenarios/list-scenarios.ts";
import { GoalTally, takenIn } from "./goal-tally.ts";

/** What the declared scenarios fire. One that does not pass shows nothing to be right, and so covers nothing. */
export function scenarioCoverage(model: OpenedModel): { declared: number; passed: number; fired: GoalTally } {
  const scenarios = scenariosIn(model, model.system());
  const fired = new GoalTally();
  let passed = 0;
  for (const { part: owner, judge } of scenarios) {
    const { verdict, played } = judge();
    if (verdict !== "passed") continue;
    passed++;
    // A scenario runs in a system of its own, whose parts stand for the model's.
    const happened = played.flatMap((step) =>
      step.happened.map(({ part, transitions }) => ({ part: part && model.systemPart(part.id), transitions })),
    );
    const started = new Set([owner.id, ...happened.flatMap(({ part }) => part?.id ?? [])]);
    const atStart = (played[0]?.starts ?? []).flatMap(({ part, transitions }) =>
      started.has(part.id) ? { part: model.systemPart(part.id), transitions } : [],
    );
    fired.add(takenIn([...atStart, ...happened]));
  }
  return { declared: scenarios.length, passed, fired };
}
