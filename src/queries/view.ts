import { required } from "../model/collections.ts";
import type { PartOutline } from "../records/outline.ts";
import type { Provenance, View } from "../records/views.ts";
import type { Framing, PartFraming } from "../render/diagram/framing.ts";
import type { PictureFormat, ViewKind } from "../render/picture-formats.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import { partsForActionView, shapeActionView } from "../views/action-view.ts";
import type { Found } from "../views/find-part.ts";
import { DEFAULT_MOST_ARROWS } from "../views/item-arrows.ts";
import { type MachineRecords, shapeStateView } from "../views/state-view.ts";
import { shapeSystemView } from "../views/system-view.ts";

export interface ViewOptions {
  kind: Exclude<ViewKind, "sequence">;
  format: "json" | PictureFormat;
  depth?: number;
  hideEffectOnly?: boolean;
  mostArrows?: number;
  framing?: Framing;
}

/** The framing that was asked for, with the parts that can be folded as groups. A comparison has two `tops`, the old one first. */
export function framingFor(
  tops: readonly Found<OpenedModel>[],
  { kind, framing }: ViewOptions,
): PartFraming | undefined {
  if (!framing || tops.length === 0 || kind === "system") return framing;
  const below = tops.flatMap(({ model, part }) =>
    model.tree.below(part, Number.POSITIVE_INFINITY).filter((each) => each !== part),
  );
  const parts = new Map(below.map(({ id, name, parent_id }) => [id, { id, name, parent_id }]));
  return { ...framing, parts: [...parts.values()] };
}

/** The parts whose records the view is made from. */
export function partsInView(
  { model, part, actionId }: Found<OpenedModel>,
  { kind, depth }: ViewOptions,
): PartOutline[] {
  return kind === "state"
    ? model.tree.below(part, depth ?? 0)
    : partsForActionView(model.tree, { part, actionId, depth });
}

/** The view, or nothing if what was found has none of that kind. `foreign` has other writers' machines by part id. */
export async function viewOf(
  found: Found<OpenedModel>,
  options: ViewOptions,
  foreign?: ReadonlyMap<string, MachineRecords>,
): Promise<View | undefined> {
  const { model, part, actionId } = found;
  const { kind, depth, hideEffectOnly, mostArrows = DEFAULT_MOST_ARROWS } = options;
  const provenance = { model: model.name, revision: model.revision };
  if (kind === "system")
    return actionId === undefined ? shapeSystemView(model.tree, provenance, part, depth) : undefined;
  const parts = partsInView(found, options);
  if (kind === "action") {
    const records = await model.readRecords(parts, "activity");
    return shapeActionView(model.tree, provenance, records, { part, actionId, depth, hideEffectOnly, mostArrows });
  }
  if (actionId !== undefined) return undefined;

  const records = await model.readRecords(parts, "machine");
  const machines = parts.map(({ id }) => ({ ...required(records, id), ...foreign?.get(id) }));
  const isAllForeign = foreign?.size && !parts.some((each) => each.has_states || each.variables);
  return shapeStateView(part, isAllForeign ? NO_REVISION : provenance, machines);
}

/** Of a view that shows only what another writer stored. */
export const NO_REVISION: Provenance = { model: null, revision: null };
