import { required } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import { Painter } from "../render/painter.ts";
import { DEFAULT_PICTURE_LIMITS, type PictureFormat } from "../render/picture-formats.ts";
import { shapeActionView } from "../views/action-view.ts";
import type { View } from "../views/compare-views.ts";
import { findPart, suggestPath } from "../views/find-part.ts";
import { buildPartTree } from "../views/part-tree.ts";
import { shapeStateView } from "../views/state-view.ts";
import { type WalkedModel, walkModel } from "../walker/walk-bundle.ts";
import { CommandFailure } from "./exit.ts";
import { checkTarget, loadTarget, type TargetOptions } from "./load-target.ts";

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
  const model = walkModel(await checkTarget(await loadTarget(target, options), options.name));
  const painter = new Painter(DEFAULT_PICTURE_LIMITS);
  try {
    const view = viewOf(model, kind, viewId, options);
    process.stdout.write(
      options.format === "json" ? `${JSON.stringify(view, null, 2)}\n` : await painter.draw(view, options.format),
    );
  } catch (thrown) {
    throw thrown instanceof RequestError ? new CommandFailure("model", thrown.message) : thrown;
  } finally {
    await painter.close();
  }
}

/** Without a `viewId`, the whole model. */
function viewOf(
  { name, outline, records }: WalkedModel,
  kind: "state" | "action",
  viewId: string | undefined,
  options: DrawOptions,
): View {
  const tree = buildPartTree(outline);
  const provenance = { model: name, revision: null };
  const { part, actionId } = findPart([{ name, tree }], viewId ?? outline.parts[0].id) ?? {};
  if (part && kind === "state" && actionId === undefined) {
    const parts = tree.below(part, options.depth ?? (viewId === undefined ? Number.POSITIVE_INFINITY : 0));
    return shapeStateView(
      part,
      provenance,
      parts.map(({ id }) => required(records, id)),
    );
  }
  const request = part && { part, actionId, depth: options.depth, hideEffectOnly: Boolean(options.hide) };
  const view = kind === "action" && request && shapeActionView(tree, provenance, records, request);
  if (view) return view;
  const hint = suggestPath([tree], viewId ?? "");
  throw new RequestError("not-found", `The model has no part ${quote(viewId ?? "")}.${hint}`);
}
