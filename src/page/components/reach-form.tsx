import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Part, ReachAnswer } from "../api/shapes.ts";
import { placeWith } from "../state/links.ts";
import { go, place } from "../state/place.ts";
import { ORIGINS, origin, reachAnswer } from "../state/reach.ts";
import { position, simulation, taken } from "../state/run.ts";
import { shown } from "../state/shown.ts";
import { counted } from "../wording.ts";
import { PlayButton } from "./play-button.tsx";

const VERDICTS: Record<ReachAnswer["answer"], string> = {
  reachable: "Yes.",
  unreachable: "No, never.",
  unknown: "That is not known.",
};

/** Asks whether some run leads to a condition. */
export function ReachForm({ top }: { top: Part }) {
  const asked = place.value.ask ?? "";
  const section = useRef<HTMLElement>(null);
  const hasAsked = useRef(false);
  const typed = useSignal(asked);
  useLayoutEffect(() => {
    typed.value = asked;
  }, [asked]);
  function ask(event: Event, from: string = origin.value): void {
    event.preventDefault();
    hasAsked.current = true;
    go(placeWith({ ask: typed.value.trim(), on: top.id, from: from === "whole" ? undefined : from }));
  }
  // An answer stands only under its own question.
  const isAsked = asked !== "" && typed.value.trim() === asked.trim();
  const { value, error, isLoading }: typeof reachAnswer.value = isAsked ? reachAnswer.value : { isLoading: false };
  const isOffered = { whole: true, alone: top.parent_id !== null, here: position.value > 0, [origin.value]: true };
  const origins = Object.entries(ORIGINS).filter(([key]) => isOffered[key]);
  // The form ends a long panel, so its answer would often appear below the window.
  useLayoutEffect(() => {
    if (hasAsked.current) section.current?.scrollIntoView({ block: "nearest" });
    hasAsked.current &&= isLoading;
  }, [value, error, isLoading]);
  return (
    <section ref={section} id="reach">
      <h2>
        <label for="condition">Can this happen?</label>
      </h2>
      <form class="ask" onSubmit={ask}>
        <input
          id="condition"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          placeholder={exampleCondition()}
          value={typed.value}
          onInput={({ currentTarget }) => {
            typed.value = currentTarget.value;
          }}
        />
        <button type="submit">Ask</button>
      </form>
      {origins.length > 1 && (
        <p class="choice">
          <label for="origin">Search from</label>
          <select id="origin" value={origin.value} onChange={(event) => ask(event, event.currentTarget.value)}>
            {origins.map(([key, text]) => (
              <option key={key} value={key}>
                {text}
              </option>
            ))}
          </select>
        </p>
      )}
      <div role="status">
        {!isAsked && (
          <p class="quiet">
            Write <code>part=state</code> or <code>part.variable &gt; 3</code>, and join several with <code>and</code>,{" "}
            <code>or</code> and <code>not</code>.
          </p>
        )}
        {isLoading && <p class="loading">Searching every run…</p>}
        {error && <p class="error">{error.message}</p>}
        {value && <Answer {...value} top={top} />}
      </div>
    </section>
  );
}

function Answer({ answer, steps, steps_view_id, configurations, caveats = [], top }: ReachAnswer & { top: Part }) {
  const mightHappen = answer === "unknown" && steps.length > 0;
  const searched = shown.value?.tree.get(steps_view_id) ?? top;
  const isFromHere = origin.value === "here";
  const alone = origin.value !== "whole" && top.parent_id !== null ? " alone" : "";
  const start = isFromHere ? `step ${position.value}` : "the start";
  return (
    <>
      <p>
        <strong>{isFromHere && answer === "unreachable" ? "No, not from here." : VERDICTS[answer]}</strong>{" "}
        <span class="quiet">
          Searched {counted(configurations, "configuration")} of {searched.path + alone}, from {start}.
        </span>
      </p>
      {caveats.map((caveat) => (
        <p key={caveat} class="warning">
          {caveat}
        </p>
      ))}
      {mightHappen && <p class="quiet">This run might lead there.</p>}
      {(answer === "reachable" || mightHappen) && (
        <PlayButton
          steps={isFromHere ? [...taken.value, ...steps] : steps}
          on={searched.id}
          about={top.id}
          first={isFromHere ? position.value : 0}
        />
      )}
    </>
  );
}

/** A condition in the model's own names. */
function exampleCondition(): string {
  const { final = {}, start } = simulation.value.value ?? {};
  const machines = Object.entries(final).filter(([, states]) => states.length > 0);
  const states = machines.slice(0, 2).map(([path, active]) => `${path && `${path}=`}${active.at(-1)}`);
  const number = Object.entries(start?.values ?? {}).find(([, value]) => typeof value === "number");
  return (number ? [...states.slice(0, 1), number.join(" > ")] : states).join(" and ");
}
