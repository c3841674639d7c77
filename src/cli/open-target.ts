import { quote } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import { type OpenModel, openUnstored } from "../queries/open-model.ts";
import { type Found, findPart, suggestPath } from "../views/find-part.ts";
import { checkTarget, loadTarget, type TargetOptions } from "./load-target.ts";

/** Reads the target, and finds what `viewId` names in it. That is the root by default. */
export async function openTarget(target: string, options: TargetOptions, viewId?: string): Promise<Found<OpenModel>> {
  const model = openUnstored(await checkTarget(await loadTarget(target, options), options));
  const found = findPart([model], viewId ?? model.tree.outline.parts[0].id);
  if (!found) throw noSuchPart(model, viewId);
  return found;
}

/** The same, where only a part will do. */
export async function openPart(target: string, options: TargetOptions, viewId?: string): Promise<Found<OpenModel>> {
  const found = await openTarget(target, options, viewId);
  if (found.actionId !== undefined) throw noSuchPart(found.model, viewId);
  return found;
}

export function noSuchPart({ tree }: OpenModel, viewId = ""): RequestError {
  return new RequestError("not-found", `The model has no part ${quote(viewId)}.${suggestPath([tree], viewId)}`);
}
