import { framingFor, type ViewOptions, viewOf } from "../queries/view.ts";
import { writePart } from "../queries/write-part.ts";
import type { View } from "../records/views.ts";
import { type FramingTexts, framingOf, type PartFraming } from "../render/diagram/framing.ts";
import { DEFAULT_PICTURE_LIMITS, isLaidOut, type PictureFormat } from "../render/picture-formats.ts";
import { writeView } from "../render/write-view.ts";
import { createLayoutPool } from "../service/threads/layout-pool.ts";
import { noSuchPart } from "../system/opened-model.ts";
import type { TargetOptions } from "./load-target.ts";
import { openTarget } from "./open-target.ts";
import { printJson, printText, tell } from "./terminal.ts";

export interface DrawOptions extends TargetOptions, FramingTexts {
  format: "json" | PictureFormat;
  depth?: number;
  hide?: string;
}

/** Without a `viewId`, the whole model, or for a system view its top level. */
export async function drawCommand(
  kind: ViewOptions["kind"],
  target: string,
  viewId: string | undefined,
  options: DrawOptions,
): Promise<void> {
  const { format, hide } = options;
  const framing = framingOf(options, format);
  const found = await openTarget(target, { ...options, skipBadBlocks: true }, viewId);
  const depth = options.depth ?? (viewId === undefined && kind !== "system" ? Number.POSITIVE_INFINITY : undefined);
  if (kind === "state" && format === "mermaid" && found.actionId === undefined)
    return printText(writePart(found, format, depth ?? 0).text, format);
  const view = await viewOf(found, { kind, format, depth, hideEffectOnly: Boolean(hide) });
  if (!view) throw noSuchPart(found.model, viewId);
  if (format === "json") printJson(view);
  else printText(await draw(view, format, framingFor([found], { kind, format, framing })), format);
}

async function draw(view: View, format: PictureFormat, framing?: PartFraming): Promise<string> {
  const text = writeView(view, format, DEFAULT_PICTURE_LIMITS, framing);
  if (!isLaidOut(format)) return text;
  const pool = createLayoutPool(DEFAULT_PICTURE_LIMITS, (thrown) => tell(`warning: ${thrown.message}`));
  return pool.layOut(text, format).finally(pool.close);
}
