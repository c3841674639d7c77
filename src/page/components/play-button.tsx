import { type Playable, play } from "../state/playback.ts";
import { splitRun } from "../state/read-run.ts";
import { counted } from "../wording.ts";
import { Icon } from "./icon.tsx";

export function PlayButton(playable: Playable) {
  const count = splitRun(playable.steps).steps.length - (playable.first ?? 0);
  return (
    <button type="button" class="play" onClick={() => play(playable)}>
      <Icon name="play" />{" "}
      {count > 0 ? `Play ${counted(count, "step")}` : playable.first ? "It holds now" : "Show the start"}
    </button>
  );
}
