import type { ListedDiagnostic } from "../model/diagnostic.ts";
import { noSuchPart, type OpenedModel, openModel } from "../system/opened-model.ts";
import { type Found, findPart } from "../views/find-part.ts";
import { checkTarget } from "./check-target.ts";
import { loadTarget, type TargetOptions } from "./load-target.ts";

/** `skipped` has the errors of what was left out. */
export type OpenTarget = Found<OpenedModel> & { skipped: ListedDiagnostic[] };

/** Reads the target, and finds what `viewId` names in it. That is the root by default. */
export async function openTarget(target: string, options: TargetOptions, viewId?: string): Promise<OpenTarget> {
  const checked = checkTarget(await (options.loading ?? loadTarget(target, options)), options);
  const model = openModel(checked);
  const found = findPart([model], viewId ?? model.root.id);
  if (!found) throw noSuchPart(model, viewId);
  return { ...found, skipped: checked.skipped };
}

/** The same, where only a part will do. */
export async function openPart(target: string, options: TargetOptions, viewId?: string): Promise<OpenTarget> {
  const found = await openTarget(target, options, viewId);
  if (found.actionId !== undefined) throw noSuchPart(found.model, viewId);
  return found;
}
