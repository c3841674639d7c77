import { batch } from "@preact/signals";
import type { ComponentProps } from "preact";
import { go, place, replace } from "../state/place.ts";
import { isPlaying, pause, resume } from "../state/playback.ts";
import { forgetData, placeAtStep, placeOfReset, position, run } from "../state/run.ts";
import { Icon } from "./icon.tsx";

export function RunControls() {
  const { length } = run.value.steps;
  function moveBy(offset: number): void {
    pause();
    replace(placeAtStep(position.value + offset));
  }
  function reset(): void {
    batch(() => {
      forgetData();
      if (place.value.run || place.value.guards) go(placeOfReset());
    });
  }
  return (
    <div class="run-controls joined">
      <Control icon="reset" text="Reset" isPossible onUse={reset} />
      <Control icon="undo" text="Undo" isPossible={position.value > 0} onUse={() => moveBy(-1)} />
      <Control icon="next" text="Next" isPossible={position.value < length} onUse={() => moveBy(1)} />
      <Control
        icon={isPlaying() ? "pause" : "play"}
        text={isPlaying() ? "Pause" : "Play"}
        isPossible={length > 0}
        onUse={isPlaying() ? pause : resume}
      />
    </div>
  );
}

interface ControlProps {
  icon: ComponentProps<typeof Icon>["name"];
  text: string;
  isPossible: boolean;
  onUse(): void;
}

/** A button that is `disabled` would lose the keyboard's focus at the run's either end. */
function Control({ icon, text, isPossible, onUse }: ControlProps) {
  return (
    <button type="button" aria-disabled={!isPossible} onClick={isPossible ? onUse : undefined}>
      <Icon name={icon} /> {text}
    </button>
  );
}
