import { describeRun } from "../review/describe-run.ts";
import { simulate } from "../system/running/simulate.ts";
import type { TargetOptions } from "./load-target.ts";
import { openPart } from "./open-target.ts";
import { readRunFile } from "./read-run-file.ts";
import { print, printJson, tellDiagnostics } from "./terminal.ts";

export async function simulateCommand(
  target: string,
  file: string,
  viewId: string | undefined,
  options: TargetOptions & { format: "text" | "json" },
): Promise<void> {
  const run = await readRunFile(file);
  const { model, part } = await openPart(target, options, viewId);
  const system = model.system(part);
  const simulation = simulate(system, run);
  if (options.format === "json") return printJson(simulation);

  tellDiagnostics("warning", simulation.warnings ?? []);
  for (const line of describeRun(system, run, run.loop_from ?? undefined)) print(line);
  const final = Object.entries(simulation.final).map(
    ([path, states]) => `${path || system.top.name}=${states.join("+")}`,
  );
  print(`final: ${final.join(", ")}`);
}
