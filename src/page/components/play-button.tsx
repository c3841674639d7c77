import type { Step } from "../api/shapes.ts";
import { play } from "../state/playback.ts";
import { splitRun } from "../state/read-run.ts";
import { counted } from "../wording.ts";
import { Icon } from "./icon.tsx";

/** The steps' paths start at the part `on`. They show something about the part `about`. */
export function PlayButton({ steps, on, about }: { steps: Step[]; on: string; about?: string }) {
  const count = splitRun(steps).steps.length;
  return (
    <button type="button" class="play" onClick={() => play(steps, on, about)}>
      <Icon name="play" /> {count > 0 ? `Play ${counted(count, "step")}` : "Show the start"}
    </button>
  );
}
