import { quote } from "../model/diagnostic.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import type { SequenceViewData } from "../records/views.ts";
import { DEFAULT_PICTURE_LIMITS, type PictureFormat } from "../render/picture-formats.ts";
import { writeSequence } from "../render/write-sequence.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import { sequenceViewOf } from "../system/part-scenarios.ts";
import { judgeRule } from "../system/rules/judge-rule.ts";
import { Explorer } from "../system/search/explorer.ts";
import type { Found } from "../views/find-part.ts";
import { CommandFailure } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import type { TargetOptions } from "./load-target.ts";
import { openPart } from "./open-target.ts";
import { readRunFile } from "./read-run-file.ts";
import { printJson } from "./terminal.ts";

export interface DrawSequenceOptions extends TargetOptions, ExploreOptions {
  format: "json" | PictureFormat;
  scenario?: string;
  steps?: string;
  rule?: string;
}

export async function drawSequenceCommand(
  target: string,
  viewId: string | undefined,
  options: DrawSequenceOptions,
): Promise<void> {
  const { format, scenario, steps, rule } = options;
  if (format === "dot" || format === "layout")
    throw new CommandFailure(
      "usage",
      `A sequence diagram has no ${format === "dot" ? "DOT" : format}. Choose svg, mermaid or json.`,
    );
  if ([scenario, steps, rule].filter((given) => given !== undefined).length !== 1)
    throw new CommandFailure("usage", "Say what to draw with one of --scenario, --steps and --rule.");
  const subject = steps === undefined ? scenario : await readRunFile(steps);
  const found = await openPart(target, options, viewId);
  const view = subject === undefined ? await brokenRuleView(found, options) : sequenceViewOf(found, subject);
  if (format === "json") printJson(view);
  else process.stdout.write(writeSequence(view, format, DEFAULT_PICTURE_LIMITS));
}

/** The shortest run that breaks the first rule of that name, or that might. */
async function brokenRuleView(found: Found<OpenedModel>, options: DrawSequenceOptions): Promise<SequenceViewData> {
  const { rule: name = "" } = options;
  const system = found.model.system(found.part);
  const rules = system.parts.flatMap((part) =>
    part.type.rules ? part.machine.rules.map((rule) => ({ part, rule })) : [],
  );
  const named = rules.find(({ rule }) => rule.name === name);
  if (!named) {
    const hint = suggestFrom(() => rules.map(({ rule }) => rule.name))(name);
    throw new CommandFailure("model", `There is no rule ${quote(name)}.${hint}`);
  }
  const { verdict, message, steps } = await exploring(options, (limits) =>
    judgeRule(new Explorer(system, limits), named.part, named.rule),
  );
  if (!steps)
    throw new CommandFailure(
      "model",
      verdict === "passed" ? `The rule ${quote(name)} holds, so no run breaks it.` : message,
    );
  const view = sequenceViewOf(found, { steps });
  return { ...view, name, verdict, failure: { message, lifeline: null, after: view.messages.at(-1)?.id ?? null } };
}
