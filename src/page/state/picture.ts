import { computed } from "@preact/signals";
import { call } from "../api/client.ts";
import { type Picture, readPicture } from "../picture/read-picture.ts";
import { view, viewRequest } from "./diagram.ts";
import { chosenRule } from "./findings.ts";
import { placeKeepingFocus, placeWith } from "./links.ts";
import { type Loaded, load } from "./load.ts";
import { go, place } from "./place.ts";
import { simulation } from "./run.ts";

/** A run of many machines is active in all of them, and to unfold them all would show none. */
const MOST_UNFOLDED = 12;

function idsIn(text = ""): string[] {
  return text.split(",").filter(Boolean);
}

function requestWith(fold: readonly string[], unfold: readonly string[]) {
  const request = viewRequest.value;
  if (!request) return undefined;
  // The system view has its own choice of levels.
  const folds = view.value === "system" ? fold : ["auto", ...fold];
  const framing = { fold: folds.join() || undefined, unfold: unfold.join() || undefined, near: place.value.near };
  return { ...request, query: { ...request.query, ...framing } };
}

function loadPicture(requestOf: () => ReturnType<typeof requestWith>) {
  return load(
    requestOf,
    async ({ route, query }, signal) =>
      readPicture(await (await call(route, { ...query, format: "svg" }, { signal })).text()),
    // Naming the revision that is shown already, as a run's first step does, changes nothing in the picture.
    ({ route, query, shows }) => [route, { ...query, revision: shows, fold: undefined, unfold: undefined }],
  );
}

const chosenRequest = computed(() => requestWith(idsIn(place.value.fold), idsIn(place.value.unfold)));

/** The picture with only the folds that the address and its size call for. */
const chosen = loadPicture(() => chosenRequest.value);

/** Asks for that picture with what is marked unfolded. Nothing if no mark is hidden. A run leaves the user's folds shut. */
const revealingRequest = computed(() => {
  const hidden = chosen.value.value?.hidden;
  if (!hidden) return undefined;
  const { focus } = place.value;
  const fold = idsIn(place.value.fold);
  const selected = (chosenRule.value?.state_ids ?? (focus ? [focus] : [])).filter((id) => hidden.has(id));
  const { state_ids = [], transition_ids = [] } = simulation.value.value?.outlook ?? {};
  const isFoldedAway = (id: string): boolean => hidden.has(id) && !fold.includes(hidden.get(id) ?? "");
  const active = state_ids.filter(isFoldedAway);
  const ofRun = [...transition_ids.filter(isFoldedAway), ...(active.length <= MOST_UNFOLDED ? active : [])];
  const marked = [...selected, ...ofRun].slice(0, 2 * MOST_UNFOLDED);
  if (marked.length === 0) return undefined;
  const kept = fold.filter((id) => !selected.some((each) => hidden.get(each) === id));
  return requestWith(kept, [...idsIn(place.value.unfold), ...marked]);
});

const revealing = loadPicture(() => revealingRequest.value);

/** The route and parameters of the picture as it is seen. */
export const pictureRequest = computed(() => revealingRequest.value ?? chosenRequest.value);

/** While what is marked is being unfolded, or if that is too much to draw, the folds carry the marks. */
export const picture = computed((): Loaded<Picture> => {
  const { value, isLoading } = revealing.value;
  return { ...chosen.value, value: value ?? chosen.value.value, isLoading: isLoading || chosen.value.isLoading };
});

export function setFolded(id: string, isFolded: boolean): void {
  const others = (text?: string): string[] => idsIn(text).filter((each) => each !== id);
  const fold = others(place.value.fold);
  const unfold = others(place.value.unfold);
  (isFolded ? fold : unfold).push(id);
  // A selection inside the fold would open it again.
  go(placeWith({ fold: fold.join(), unfold: unfold.join(), focus: place.value.focus && id }));
}

/** Shows only what lies near the element, or all again if that is shown already. */
export function toggleNear(id?: string): void {
  go(placeKeepingFocus({ near: place.value.near === id ? undefined : id }));
}
