import type { RunViewKind } from "../records/views.ts";
import type { FramingTexts } from "../render/diagram/framing.ts";
import { DEFAULT_PICTURE_LIMITS, type PictureFormat, RUN_VIEW_FORMATS } from "../render/picture-formats.ts";
import { writeRunView } from "../render/write-run-view.ts";
import { runViewOf } from "../system/run-views.ts";
import { inWords } from "../system/system-part.ts";
import { CommandFailure } from "./exit.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import type { TargetOptions } from "./load-target.ts";
import { openPart } from "./open-target.ts";
import { readRunFile } from "./read-run-file.ts";
import { printJson, printText } from "./terminal.ts";

export interface DrawRunOptions extends TargetOptions, ExploreOptions, FramingTexts {
  format: "json" | PictureFormat;
  scenario?: string;
  steps?: string;
  rule?: string;
}

export async function drawRunCommand(
  kind: RunViewKind,
  target: string,
  viewId: string | undefined,
  options: DrawRunOptions,
): Promise<void> {
  const { scenario, steps, rule } = options;
  const format = RUN_VIEW_FORMATS[kind].find((each) => each === options.format);
  if (!format) {
    const lacking = { dot: "DOT", mermaid: "Mermaid" }[options.format as string] ?? options.format;
    const picture = kind === "sequence" ? "sequence diagram" : kind;
    throw new CommandFailure(
      "usage",
      `A ${picture} has no ${lacking}. Choose ${inWords(RUN_VIEW_FORMATS[kind], "or")}.`,
    );
  }
  if ([scenario, steps, rule].filter((given) => given !== undefined).length !== 1)
    throw new CommandFailure("usage", "Say what to draw with one of --scenario, --steps and --rule.");
  if (options.fold || options.unfold || options.near)
    throw new CommandFailure("usage", "A run is drawn whole. Leave out --fold, --unfold and --near.");
  const subject = rule === undefined ? (scenario ?? (await readRunFile(steps ?? ""))) : { rule };
  const { model, part } = await openPart(target, options, viewId);
  const view = await exploring(options, (limits) => runViewOf(kind, { model: { ...model, limits }, part }, subject));
  if (format === "json") printJson(view);
  else printText(writeRunView(view, format, DEFAULT_PICTURE_LIMITS), format);
}
