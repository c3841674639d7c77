import { quote } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import { type OpenModel, openUnstored } from "../queries/open-model.ts";
import { viewOf } from "../queries/view.ts";
import type { View } from "../records/views.ts";
import { DEFAULT_PICTURE_LIMITS, type PictureFormat } from "../render/picture-formats.ts";
import { writeView } from "../render/write-view.ts";
import { createLayoutPool } from "../service/threads/layout-pool.ts";
import { findPart, suggestPath } from "../views/find-part.ts";
import { CommandFailure } from "./exit.ts";
import { checkTarget, loadTarget, type TargetOptions } from "./load-target.ts";
import { tell } from "./terminal.ts";

export interface DrawOptions extends TargetOptions {
  format: "json" | PictureFormat;
  depth?: number;
  hide?: string;
}

export async function drawCommand(
  kind: "state" | "action",
  target: string,
  viewId: string | undefined,
  options: DrawOptions,
): Promise<void> {
  const model = openUnstored(await checkTarget(await loadTarget(target, options), options));
  try {
    const view = await viewIn(model, kind, viewId, options);
    process.stdout.write(
      options.format === "json" ? `${JSON.stringify(view, null, 2)}\n` : await draw(view, options.format),
    );
  } catch (thrown) {
    throw thrown instanceof RequestError ? new CommandFailure("model", thrown.message) : thrown;
  }
}

/** Without a `viewId`, the whole model. */
async function viewIn(
  model: OpenModel,
  kind: "state" | "action",
  viewId: string | undefined,
  options: DrawOptions,
): Promise<View> {
  const found = findPart([model], viewId ?? model.tree.outline.parts[0].id);
  const depth = options.depth ?? (viewId === undefined ? Number.POSITIVE_INFINITY : undefined);
  const view =
    found && (await viewOf(found, { kind, format: options.format, depth, hideEffectOnly: Boolean(options.hide) }));
  if (view) return view;
  throw new RequestError(
    "not-found",
    `The model has no part ${quote(viewId ?? "")}.${suggestPath([model.tree], viewId ?? "")}`,
  );
}

async function draw(view: View, format: PictureFormat): Promise<string> {
  const text = writeView(view, format, DEFAULT_PICTURE_LIMITS);
  if (format !== "svg") return text;
  const pool = createLayoutPool(DEFAULT_PICTURE_LIMITS, (thrown) => tell(`warning: ${thrown.message}`));
  return pool.layOut(text).finally(pool.close);
}
