import { useSignal } from "@preact/signals";
import type { Part, Simulation, Step, Timer } from "../api/shapes.ts";
import { waitStep } from "../state/run.ts";
import { OUTCOME_TEXTS, timeText } from "../wording.ts";
import { useFirst } from "./show-more.tsx";

interface ClockProps {
  simulation: Simulation;
  top: Part;
  onChoose(step: Step): void;
}

/** The time, the timers that run, and the ways to let time pass. */
export function RunClock({ simulation: { start, steps, outlook }, top, onChoose }: ClockProps) {
  const { timers = [], next_wait } = outlook;
  const { first, more } = useFirst(timers, 6);
  const typed = useSignal("");
  const { time } = steps.at(-1) ?? start;
  if (time === undefined) return null;
  function wait(event: Event): void {
    event.preventDefault();
    onChoose(waitStep(typed.value.trim()));
  }
  return (
    <fieldset id="clock" class="machine">
      <legend>
        Time <span class="states">{timeText(time)}</span>
      </legend>
      <ul class="timers">
        {timers.length === 0 && <li class="quiet">No timer is running.</li>}
        {first.map((timer, index) => (
          <RunningTimer key={index} timer={timer} top={top} onChoose={onChoose} />
        ))}
      </ul>
      {more}
      <form class="waits" onSubmit={wait}>
        <button type="button" aria-disabled={!next_wait} onClick={() => next_wait && onChoose(waitStep(next_wait))}>
          Wait for the next
        </button>
        <input
          required
          pattern="\s*(\d+\.?\d*|\.\d+)\s*(ms|s|min|h)\s*"
          title="A number and its unit: ms, s, min or h."
          placeholder="5 s"
          aria-label="Time to wait"
          autocomplete="off"
          value={typed.value}
          onInput={({ currentTarget }) => {
            typed.value = currentTarget.value;
          }}
        />
        <button type="submit">Wait</button>
      </form>
    </fieldset>
  );
}

function RunningTimer({ timer, top, onChoose }: { timer: Timer } & Omit<ClockProps, "simulation">) {
  const { part, name, opens_in, early } = timer;
  const owner = part || top.name;
  return (
    <li>
      <span>
        {owner}: {name}
      </span>
      <span class="quiet">{dueText(timer)}</span>
      {early && (
        <span class="early">
          <button type="button" class="input" onClick={() => onChoose(early.step)}>
            Fire {owner} {opens_in > 0 ? `in ${timeText(opens_in)}` : "now"}{" "}
            <small>{OUTCOME_TEXTS[early.outcome] ?? `→ ${early.to.join(", ")}`}</small>
          </button>
        </span>
      )}
    </li>
  );
}

function dueText({ opens_in, due_in }: Timer): string {
  if (due_in === null) return opens_in > 0 ? `in ${timeText(opens_in)} or more` : "at any time";
  if (due_in === 0) return "due now";
  if (opens_in === due_in) return `in ${timeText(due_in)}`;
  return opens_in > 0 ? `in ${timeText(opens_in)} to ${timeText(due_in)}` : `within ${timeText(due_in)}`;
}
