import { effect } from "@preact/signals";
import { type Place, place, replace } from "./place.ts";
import { shown } from "./shown.ts";

export const NO_RUN: Place = {
  run: undefined,
  step: undefined,
  plays: undefined,
  rule: undefined,
  loop: undefined,
  scenario: undefined,
  owner: undefined,
};
export const UNFRAMED: Place = { fold: undefined, unfold: undefined, near: undefined };
const NO_SCOPE: Place = { ...NO_RUN, on: undefined, ask: undefined, from: undefined, guards: undefined };

function isPinned({ compare, run, guards }: Place): boolean {
  return Boolean(compare || run || guards);
}

/**
 * The present place with these changes, and with nothing selected. A comparison or a run names its revision, so that
 * its link shows the same tomorrow. When both have ended, the page follows the latest revision again.
 */
export function placeWith(changes: Place): Place {
  const here = place.value;
  const to = { ...here, part: shown.value?.part.id, focus: undefined, about: undefined, ...changes };
  const latest = shown.value && String(shown.value.model.revision);
  if (isPinned(to)) return { ...to, revision: to.revision || latest };
  const wasPinned = isPinned(here) && !("revision" in changes);
  return wasPinned && to.revision === latest ? { ...to, revision: undefined } : to;
}

/** The same, for changes that leave the selection as it is. */
export function placeKeepingFocus(changes: Place): Place {
  const { focus, about } = place.value;
  return placeWith({ focus, about, ...changes });
}

/** The place of another part. A run goes on while its own parts are looked at. */
export function placeOfPart(id: string, changes: Place = {}): Place {
  const part = shown.value?.tree.get(id);
  // Revision numbers mean something only within one model.
  if (part && part.model !== shown.value?.model.name) return { project: place.value.project, part: id, ...changes };
  const { run, on, view } = place.value;
  const isInRun = run && part && shown.value?.tree.upFrom(part).some((above) => above.id === on);
  // Each part opens with the diagram that suits it, but every part has tables.
  const kept = view === "tables" ? view : undefined;
  return placeWith({ part: id, view: kept, depth: undefined, ...UNFRAMED, ...(!isInRun && NO_SCOPE), ...changes });
}

effect(() => {
  const { revision, part } = place.value;
  // An old id of the part stays, since the id in focus is of the same revision.
  if (isPinned(place.value) && !revision && shown.value)
    replace(placeKeepingFocus(shown.value.hasOtherId ? { part } : {}));
});
