import { givenGuards } from "../../statechart/configuration.ts";
import { start } from "../../statechart/step.ts";
import { behaviorOf } from "../../system/behavior.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { pathUnder } from "../../system/running/run.ts";
import { scenariosIn } from "../../system/scenarios/list-scenarios.ts";
import type { SystemPart } from "../../system/system-part.ts";
import { TransitionTally, takenIn } from "./transition-tally.ts";

/** What the declared scenarios fire. One that does not pass shows nothing to be right, and so covers nothing. */
export function scenarioCoverage(model: OpenedModel): { declared: number; passed: number; fired: TransitionTally } {
  const scenarios = scenariosIn(model, model.system());
  const fired = new TransitionTally();
  let passed = 0;
  for (const { part: owner, scenario, judge } of scenarios) {
    const { verdict, played, steps } = judge();
    if (verdict !== "passed") continue;
    passed++;
    // A scenario runs in a system of its own, whose parts stand for the model's.
    const happened = played.flatMap((step) =>
      step.happened.map(({ part, transitions }) => ({ part: part && model.systemPart(part.id), transitions })),
    );
    const given = Object.entries((steps[0]?.start && steps[0].guards) || {});
    const guards = new Map(given.map(([path, values]) => [pathUnder(owner.path, path), values]));
    const started = new Set<SystemPart>([owner, ...happened.flatMap(({ part }) => part ?? [])]);
    if (scenario.initial) started.delete(owner);
    const atStart = Array.from(started, (part) => {
      const { transitions } = start(behaviorOf(part).chart, givenGuards(guards.get(part.path)));
      return { part, transitions };
    });
    fired.add(takenIn([...atStart, ...happened]));
  }
  return { declared: scenarios.length, passed, fired };
}
