import { useLayoutEffect, useRef } from "preact/hooks";
import type { Part, Simulation, Step } from "../api/shapes.ts";
import { isPlaying, pause } from "../state/playback.ts";
import { offersNothing } from "../state/read-run.ts";
import { loopFrom, placeAtStep, position, run, simulation } from "../state/run.ts";
import { valuesAround } from "../state/run-values.ts";
import {
  dataText,
  fieldsText,
  guardsText,
  inputText,
  OUTCOME_TEXTS,
  settingsText,
  timeText,
  traceText,
} from "../wording.ts";
import { Link } from "./link.tsx";

/** Of a long run, this many steps are listed on each side of the present one. */
const STEPS_AROUND = 15;
const MOST_RESULTS = 8;

/** The run's steps. Those that have been taken say what they did. */
export function RunSteps({ top }: { top: Part }) {
  const { opening, steps } = run.value;
  const answer = simulation.value.value;
  const list = useRef<HTMLOListElement>(null);
  /** Play ends as it takes the last step, before the answer to that has moved the list. */
  const isFollowing = useRef(false);
  const { isLoading } = simulation.value;
  isFollowing.current ||= isPlaying();
  useLayoutEffect(() => {
    if (isFollowing.current) list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    isFollowing.current &&= isLoading || isPlaying();
  }, [answer, isLoading]);
  if (steps.length === 0) return null;
  const brokenAt = Map.groupBy(answer?.outlook.broken_rules ?? [], ({ step }) => step);
  const results = answer?.steps.slice(opening.length, opening.length + position.value) ?? [];
  const first = Math.max(0, position.value - STEPS_AROUND);
  const firstRepeated = loopFrom.value === undefined ? undefined : loopFrom.value - opening.length + 1;
  return (
    <section id="steps">
      <h2 aria-live="polite">
        Step {position.value} of {steps.length}
      </h2>
      <ol ref={list} class="steps">
        {steps.slice(first, position.value + STEPS_AROUND).map((step, offset) => {
          const number = first + offset + 1;
          const result = results[number - 1];
          const looks = [number > position.value && "ahead", firstRepeated && number >= firstRepeated && "repeats"];
          return (
            <li key={number} class={looks.filter(Boolean).join(" ")}>
              <Link class="entry" to={placeAtStep(number)} isCurrent={number === position.value} onFollow={pause}>
                <span class="number">{number}</span>
                <span>
                  <Offer step={step} top={top} />
                  {result && <span class="text quiet">{resultText(result, top)}</span>}
                  {result && answer && (
                    <span class="text quiet">{changesText(answer, opening.length + number - 1, step)}</span>
                  )}
                  {result && brokenAt.has(number) && (
                    <span class="text breaks">
                      breaks{" "}
                      {brokenAt
                        .get(number)
                        ?.map(({ name }) => name)
                        .join(", ")}
                    </span>
                  )}
                </span>
                {result?.time !== undefined && <span class="time">{timeText(result.time)}</span>}
              </Link>
            </li>
          );
        })}
      </ol>
      {firstRepeated && <p class="quiet">Then it goes on from step {firstRepeated} again, for ever.</p>}
    </section>
  );
}

function Offer({ step, top }: { step: Step; top: Part }) {
  const settings = settingsText(step);
  const wait = (step.wait ?? undefined) !== undefined && (
    <>
      wait <strong>{step.wait}</strong>
    </>
  );
  if (offersNothing(step))
    return (
      <>
        {settings && (
          <>
            set <strong>{settings}</strong>
            {wait && ", then "}
          </>
        )}
        {wait} {guardsText(step)}
      </>
    );
  return (
    <>
      {wait}
      {wait && ", then "}
      {step.part || top.name}: <strong>{inputText(step) + fieldsText(step)}</strong> {guardsText(step)}
      {settings && ` with ${settings}`}
    </>
  );
}

/** The values that the step has changed, but for those that it says itself. */
function changesText(answer: Simulation, index: number, { set }: Step): string {
  return valuesAround(answer, index)
    .filter(({ key, before, value }) => before !== value && !Object.hasOwn(set ?? {}, key))
    .map(({ key, before, value }) => `${key}:\u00a0${dataText(before)}\u00a0→\u00a0${dataText(value)}`)
    .join(", ");
}

function resultText({ outcome, trace }: Simulation["steps"][number], top: Part): string {
  const texts = trace.flatMap((entry) => traceText(entry, top.name) ?? []);
  return (
    OUTCOME_TEXTS[outcome] ?? `${texts.slice(0, MOST_RESULTS).join(", ")}${texts.length > MOST_RESULTS ? ", …" : ""}`
  );
}
