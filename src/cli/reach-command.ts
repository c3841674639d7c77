import { count } from "../model/count.ts";
import { abridge, describeFound } from "../review/describe-run.ts";
import { afterSteps } from "../system/running/run.ts";
import { reach } from "../system/search/reach.ts";
import { CommandFailure } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import type { TargetOptions } from "./load-target.ts";
import { openPart } from "./open-target.ts";
import { print, printJson } from "./terminal.ts";

export async function reachCommand(
  target: string,
  condition: string,
  viewId: string | undefined,
  options: TargetOptions & ExploreOptions & { format: "text" | "json" },
): Promise<void> {
  const { model, part } = await openPart(target, options, viewId);
  const result = await exploring(options, (limits) => reach(model, part, { condition }, limits));
  const { answer, steps, configurations, exact_configurations, caveats = [] } = result;
  if (options.format === "json") printJson(result);
  else {
    const when = answer === "reachable" ? ` ${afterSteps(steps)}` : "";
    print(`${answer}${when} (${count(exact_configurations ?? configurations, "configuration")} searched)`);
    for (const line of steps.length > 0 ? abridge(describeFound(model.system(part), steps)) : []) print(`  ${line}`);
    for (const caveat of caveats) print(caveat);
  }
  if (answer === "unknown") throw new CommandFailure("model", "");
}
