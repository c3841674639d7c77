import { computed, signal } from "@preact/signals";
import { isRunning } from "./panel.ts";

/** In a narrower window the list lies over the diagram. The style sheet has the same width. */
const LEAST_WIDTH_BESIDE = 1240;
/** In a narrower window a run's two diagrams need the list's room. */
const LEAST_WIDTH_IN_RUN = 1900;

const width = signal(innerWidth);
addEventListener("resize", () => {
  width.value = innerWidth;
});

const isBeside = computed(() => width.value >= LEAST_WIDTH_BESIDE);
const hasRoom = computed(() => isBeside.value && (!isRunning.value || width.value >= LEAST_WIDTH_IN_RUN));

/** The user has asked for the opposite of what the room suggests. That holds until the room changes. */
const isToggled = signal(false);
hasRoom.subscribe(() => {
  isToggled.value = false;
});

export const isListOpen = computed(() => hasRoom.value !== isToggled.value);

export function toggleList(): void {
  isToggled.value = !isToggled.value;
}

/** Takes the list away if it hides the diagram. */
export function uncoverDiagram(): void {
  if (!isBeside.value) isToggled.value = false;
}
