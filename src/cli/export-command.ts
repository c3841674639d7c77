import { writeBundle } from "../formats/bundle/write-bundle.ts";
import type { OutputFormat } from "../formats/format.ts";
import { decodeType } from "../model/encoding.ts";
import { writePart } from "../queries/write-part.ts";
import { checkTarget } from "./check-target.ts";
import { CommandFailure } from "./exit.ts";
import { isPython, loadTarget, type TargetOptions } from "./load-target.ts";
import { openPart } from "./open-target.ts";
import { printText, tell } from "./terminal.ts";

export interface ExportOptions extends TargetOptions {
  format: "bundle" | OutputFormat;
  depth?: number;
}

export async function exportCommand(target: string, viewId: string | undefined, options: ExportOptions): Promise<void> {
  const { format, depth } = options;
  if (format === "bundle") {
    if (viewId !== undefined || depth !== undefined)
      throw new CommandFailure("usage", "A bundle holds the whole model. Choose a part or a depth only with --format.");
    return printText(String(await bundleOf(target, options)));
  }
  const { text, warnings } = writePart(await openPart(target, options, viewId), format, depth);
  for (const warning of warnings) tell(`warning: ${warning}`);
  printText(text, format);
}

/** A Python model's bundle as the exporter wrote it, or any other's as it is read. */
async function bundleOf(target: string, options: TargetOptions): Promise<Buffer | string> {
  const loaded = await (options.loading ?? loadTarget(target, options));
  if (isPython(target)) return loaded.source as Buffer;
  const { types, root } = checkTarget(loaded, options).bundle;
  return writeBundle(new Map([...types].map(([name, { text }]) => [name, decodeType(text)])), root);
}
