import { computed } from "@preact/signals";
import type { Rule, ViewElement } from "../api/shapes.ts";
import { arrowsAlong } from "./connection-arrows.ts";
import { elements, type Listed, viewRequest } from "./diagram.ts";
import { chosenRule } from "./findings.ts";
import { picture } from "./picture.ts";
import { place } from "./place.ts";
import { shown } from "./shown.ts";

export interface Selection {
  /** What the picture marks. */
  ids: string[];
  listed?: Listed;
  /** Why the picture does not mark the element itself. */
  note?: string;
}

/** For the declarations that have no id in a view: whether an element uses the one of this name. */
const USES = new Map<string, (element: ViewElement, name: string) => boolean>([
  ["guard", ({ guard, before }, name) => guard === name || before?.guard === name],
  ["event", ({ trigger, events }, name) => trigger === name || (Array.isArray(events) && events.includes(name))],
  ["item_kind", ({ item_kind }, name) => item_kind === name],
  ["port", (element, name) => element.name === name && element.part_id === shown.value?.part.id],
]);

/** An element's id is a half that comes from its part's id, and then one that comes from its own name. */
const OWN_HALF = -17;

/** The id that is in focus, as the revision that is shown has it. */
const focused = computed(() => {
  const { focus, part } = place.value;
  if (!focus || !shown.value?.hasOtherId) return focus;
  if (focus === part) return shown.value.part.id;
  const alike = [...(elements.value.value?.keys() ?? [])].filter((id) => id.endsWith(focus.slice(OWN_HALF)));
  return alike.length === 1 ? alike[0] : focus;
});

export const selection = computed((): Selection | undefined => {
  const { about = "" } = place.value;
  const focus = focused.value;
  if (!focus || !shown.value || !viewRequest.value) return undefined;
  if (picture.value.error) return { ids: [], note: "Nothing is marked, since there is no diagram." };
  const drawn = picture.value.value?.drawn;
  if (!drawn) return { ids: [] };
  if (chosenRule.value) return statesOf(chosenRule.value, drawn);
  const all = elements.value.value;
  const listed = all?.get(focus);
  const [, kind = "", name = ""] = /^(.*?):(.*)$/s.exec(about) ?? [];
  const isDeclaration = focus === shown.value.part.id && name !== "" && kind !== "part";
  if (drawn.has(focus) && !isDeclaration)
    return { ids: [focus], listed, note: all && !listed ? unlistedNote(focus) : undefined };
  if (elements.value.isLoading) return { ids: [] };
  if (isDeclaration && kind === "connection" && all) {
    const along = arrowsAlong(name, all, shown.value);
    const note = "Nothing is marked: no item flows along this connection here, so it has no arrow.";
    return along.length > 0 ? { ids: idsOf(along), listed: along[0] } : { ids: [], note };
  }
  if (isDeclaration) return usersOf(kind, name);

  const arrows = listedWhere((element) => flowName(element) === focus);
  if (arrows.length > 0) return { ids: idsOf(arrows), listed: arrows[0] };
  const source = listed?.element.source;
  if (source && drawn.has(source))
    return { ids: [source], listed, note: "It has no arrow of its own, so the place where it starts is marked." };
  if (focus === shown.value.part.id)
    return { ids: [], listed, note: "Nothing is marked: this is about the whole part." };
  const reason = listed ? "this view does not draw it" : `it is not in this view of revision ${shown.value.revision}`;
  return { ids: [], listed, note: `Nothing is marked: ${reason}.` };
});

function listedWhere(fits: (element: ViewElement) => boolean): Listed[] {
  return [...(elements.value.value?.values() ?? [])].filter(({ element }) => fits(element));
}

function idsOf(listed: readonly Listed[]): string[] {
  return listed.map(({ element }) => element.id);
}

function statesOf({ name, state_ids }: Rule, drawn: ReadonlyMap<string, unknown>): Selection {
  const ids = state_ids.filter((id) => drawn.has(id));
  if (state_ids.length === 0) return { ids, note: `Nothing is marked: the rule “${name}” names no state.` };
  if (ids.length === 0)
    return { ids, note: `Nothing is marked: the states of the rule “${name}” are not in this diagram.` };
  const which = ids.length < state_ids.length ? `${ids.length} of the ${state_ids.length} states` : "the states";
  return { ids, note: `The marks show ${which} that the rule “${name}” names.` };
}

function usersOf(kind: string, name: string): Selection {
  const ids = idsOf(listedWhere((element) => USES.get(kind)?.(element, name) ?? false));
  if (ids.length === 0) return { ids, note: `Nothing is marked: “${name}” has no shape in this diagram.` };
  return { ids, note: `The marks show where the ${kind.replace("_", " ")} “${name}” is used.` };
}

/** About a shape for which the view has no element, such as a part's frame or an initial dot. */
function unlistedNote(id: string): string {
  const part = shown.value?.tree.get(id);
  return part ? `This is the part ${part.path}.` : "This shape belongs to the notation, and has no details of its own.";
}

/** As the list of changes names an item flow. */
function flowName({ source_path, target_path, item_kind }: ViewElement): string {
  return `${source_path} → ${target_path}: ${item_kind}`;
}
