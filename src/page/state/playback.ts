import { batch, effect, signal } from "@preact/signals";
import type { Step } from "../api/shapes.ts";
import { hasManyParts } from "./diagram.ts";
import { placeOfPart } from "./links.ts";
import { picture } from "./picture.ts";
import { go, place, replace } from "./place.ts";
import { placeAtStep, position, run, scope, simulation } from "./run.ts";
import { shown } from "./shown.ts";

const STEP_MS = 1200;

/** The run that is playing, as the address writes it. Going to any other ends the playback. */
const playing = signal<string>();

export function isPlaying(): boolean {
  return playing.value !== undefined;
}

export function pause(): void {
  playing.value = undefined;
}

/** Plays on from here, or from the start if the run is at its end. */
export function resume(): void {
  batch(() => {
    if (position.value === run.value.steps.length) replace(placeAtStep(0));
    playing.value = place.value.run;
  });
}

export interface Playable {
  steps: readonly Step[];
  /** The part at which the steps' paths start. */
  on: string;
  /** The part that is shown if `on` has too many parts to draw. */
  about?: string;
  /** The key of the finding or scenario that the steps show. */
  plays?: string;
  /** The path from `on` of the rule that they break, and the index of the step from which they repeat. */
  rule?: string;
  loop?: number;
  /** The scenario that they follow. It belongs to `about`. */
  scenario?: string;
  /** How many of them count as taken already. */
  first?: number;
}

export function play({ steps, on, about = on, plays, rule, loop, scenario, first = 0 }: Playable): void {
  const top = shown.value?.tree.get(on);
  const part = top && hasManyParts(top) ? about : on;
  // A question from the present step would be asked again at each.
  const question = on === scope.value?.id && place.value.from !== "here" ? place.value : {};
  batch(() => {
    const shows = {
      plays,
      rule,
      loop: loop?.toString(),
      scenario,
      owner: scenario && about,
      run: JSON.stringify(steps),
    };
    const { ask, from } = question;
    go(
      placeOfPart(part, {
        view: undefined,
        panel: "run",
        on,
        ask,
        from,
        guards: undefined,
        ...shows,
        step: String(first),
      }),
    );
    playing.value = place.value.run;
  });
}

effect(() => {
  if (!playing.value) return;
  const { isLoading, error } = simulation.value;
  if (playing.value !== place.value.run || position.value === run.value.steps.length || error) return pause();
  // Each step is in sight for the whole time, however slow the service is.
  if (isLoading || picture.value.isLoading) return;
  const timer = setTimeout(() => replace(placeAtStep(position.value + 1)), STEP_MS);
  return () => clearTimeout(timer);
});
