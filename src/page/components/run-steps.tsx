import type { Part, Simulation } from "../api/shapes.ts";
import { pause } from "../state/playback.ts";
import { placeAtStep, position, run, simulation } from "../state/run.ts";
import { guardsText, inputText, OUTCOME_TEXTS, traceText } from "../wording.ts";
import { Link } from "./link.tsx";

/** Of a long run, this many steps are listed on each side of the present one. */
const STEPS_AROUND = 15;
const MOST_RESULTS = 8;

/** The run's steps. Those that have been taken say what they did. */
export function RunSteps({ top }: { top: Part }) {
  const { opening, steps } = run.value;
  if (steps.length === 0) return null;
  const results = simulation.value.value?.steps.slice(opening.length, opening.length + position.value) ?? [];
  const first = Math.max(0, position.value - STEPS_AROUND);
  return (
    <section id="steps">
      <h2 aria-live="polite">
        Step {position.value} of {steps.length}
      </h2>
      <ol class="steps">
        {steps.slice(first, position.value + STEPS_AROUND).map((step, offset) => {
          const number = first + offset + 1;
          const result = results[number - 1];
          return (
            <li key={number} class={number > position.value ? "ahead" : undefined}>
              <Link class="entry" to={placeAtStep(number)} isCurrent={number === position.value} onFollow={pause}>
                <span class="number">{number}</span>
                <span>
                  {step.part || top.name}: <strong>{inputText(step)}</strong> {guardsText(step)}
                  {result && <span class="text quiet">{resultText(result, top)}</span>}
                </span>
              </Link>
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function resultText({ outcome, trace }: Simulation["steps"][number], top: Part): string {
  const texts = trace.flatMap((entry) => traceText(entry, top.name) ?? []);
  return (
    OUTCOME_TEXTS[outcome] ?? `${texts.slice(0, MOST_RESULTS).join(", ")}${texts.length > MOST_RESULTS ? ", …" : ""}`
  );
}
