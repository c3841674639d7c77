import { openSystem } from "../queries/open-system.ts";
import { afterSteps } from "../system/running/run.ts";
import { reach } from "../system/search/reach.ts";
import { abridge, describeRun } from "./describe-run.ts";
import { CommandFailure } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import type { TargetOptions } from "./load-target.ts";
import { openPart } from "./open-target.ts";
import { count, print, printJson } from "./terminal.ts";

export async function reachCommand(
  target: string,
  condition: string,
  viewId: string | undefined,
  options: TargetOptions & ExploreOptions & { format: "text" | "json" },
): Promise<void> {
  const system = await openSystem(await openPart(target, options, viewId));
  const result = await exploring(options, (limits) => reach(system, { condition }, limits));
  const { answer, steps, configurations, caveats = [] } = result;
  if (options.format === "json") printJson(result);
  else {
    const when = answer === "reachable" ? ` ${afterSteps(steps)}` : "";
    print(`${answer}${when} (${count(configurations, "configuration")} searched)`);
    for (const line of steps.length > 0 ? abridge(describeRun(system, { steps })) : []) print(`  ${line}`);
    for (const caveat of caveats) print(caveat);
  }
  if (answer === "unknown") throw new CommandFailure("model", "");
}
