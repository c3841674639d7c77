import { listFindings } from "../queries/findings.ts";
import { openUnstored } from "../queries/open-model.ts";
import { CommandFailure } from "./exit.ts";
import { checkTarget, loadTarget, type TargetOptions } from "./load-target.ts";
import { countFindings, print } from "./terminal.ts";

export async function checkCommand(target: string, options: TargetOptions & { strict?: boolean }): Promise<void> {
  const model = await checkTarget(await loadTarget(target, options), options);
  const counts = model.findings;
  for (const { part, severity, message, code } of await listFindings({
    model: openUnstored(model),
    part: model.outline.parts[0],
  })) {
    print(`${part}: ${severity}: ${message} (${code})`);
  }
  print(`${model.name}: ${countFindings(counts)}`);
  if (counts.error > 0 || (options.strict && counts.warning > 0)) throw new CommandFailure("model", "");
}
