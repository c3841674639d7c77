import { computed } from "@preact/signals";
import type { ViewElement } from "../api/shapes.ts";
import { elements, type Listed, picture } from "./diagram.ts";
import { place } from "./place.ts";
import { shown } from "./shown.ts";

export interface Selection {
  /** What the picture marks. */
  ids: string[];
  listed?: Listed;
  /** Why the picture does not mark the element itself. */
  note?: string;
}

/** As the list of changes names an item flow. Its record is drawn as an arrow for each pair of actions. */
function flowName({ source_path, target_path, item_kind }: ViewElement): string {
  return `${source_path} → ${target_path}: ${item_kind}`;
}

/** About a shape for which the view has no element, such as a part's frame or an initial dot. */
function unlistedNote(id: string): string {
  const part = shown.value?.tree.get(id);
  return part ? `This is the part ${part.path}.` : "This shape belongs to the notation, and has no details of its own.";
}

export const selection = computed((): Selection | undefined => {
  const { focus, finding } = place.value;
  if (!focus || !shown.value) return undefined;
  const drawn = picture.value.value?.drawn;
  const all = elements.value.value;
  const listed = all?.get(focus);
  if (drawn?.has(focus)) return { ids: [focus], listed, note: all && !listed ? unlistedNote(focus) : undefined };
  if (focus === shown.value.part.id) {
    const subject = finding ? `“${finding.slice(finding.indexOf(":") + 1)}”` : "this";
    return {
      ids: [],
      note: `Nothing is marked: ${subject} belongs to the part as a whole, and has no shape in a diagram.`,
    };
  }
  if (picture.value.error) return { ids: [], listed, note: "Nothing is marked, since there is no diagram." };
  if (!drawn || elements.value.isLoading) return { ids: [] };

  const arrows = [...(all?.values() ?? [])].filter(({ element }) => element.item_kind && flowName(element) === focus);
  if (arrows.length > 0) return { ids: arrows.map(({ element }) => element.id), listed: arrows[0] };
  const source = listed?.element.source;
  if (source && drawn.has(source))
    return { ids: [source], listed, note: "It has no arrow of its own, so the place where it starts is marked." };
  const reason = listed ? "this view does not draw it" : `it is not in this view of revision ${shown.value.revision}`;
  return { ids: [], listed, note: `Nothing is marked: ${reason}.` };
});
