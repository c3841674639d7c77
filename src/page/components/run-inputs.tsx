import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Guard, Part, Simulation, Step } from "../api/shapes.ts";
import { go } from "../state/place.ts";
import { guardHolds, isStepPending, simulation as loaded, placeAfter, setGuard } from "../state/run.ts";
import { valuesByPart } from "../state/run-values.ts";
import { shown } from "../state/shown.ts";
import { counted, inputText } from "../wording.ts";
import { RunClock } from "./run-clock.tsx";
import { RunInput } from "./run-input.tsx";
import { RunValues } from "./run-values.tsx";

const MOST_PARTS = 12;

/** The clock, and for each part: its active states, its values, the inputs that it waits for, and the guards that those would ask. */
export function RunInputs({ simulation, top }: { simulation: Simulation; top: Part }) {
  const { final, outlook } = simulation;
  const section = useRef<HTMLElement>(null);
  const hasChosen = useRef(false);
  const clicked = useRef<Element>(null);
  const filter = useSignal("");
  const { isLoading } = loaded.value;
  // The button that was pressed is often gone after its step, and the keyboard's focus must not go with it.
  useLayoutEffect(() => {
    if (hasChosen.current && document.activeElement === document.body) section.current?.focus({ preventScroll: true });
    hasChosen.current = false;
  }, [outlook]);

  function choose(step: Step): void {
    // Until the answer comes, the buttons are those of the step before.
    if (isStepPending()) return;
    hasChosen.current = true;
    go(placeAfter(step));
  }

  /** A step can put another control under the pointer, and the second click of a double click must not use that. */
  function guardSecondClick(event: MouseEvent): void {
    const control = (event.target as Element).closest("button, label");
    if (event.detail < 2) clicked.current = control;
    else if (control !== clicked.current) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  const states = new Map(Object.entries(final));
  const inputs = Map.groupBy(outlook.inputs, ({ step }) => step.part ?? "");
  const guards = Map.groupBy(outlook.guards, ({ part }) => part);
  const values = valuesByPart.value;
  const paths = shownFirst([...new Set([...states.keys(), ...inputs.keys(), ...values.keys()])], top);
  const matching = paths.filter((path) => (path || top.name).toLowerCase().includes(filter.value.trim().toLowerCase()));
  return (
    <section
      ref={section}
      id="inputs"
      tabIndex={-1}
      aria-label="Inputs"
      aria-busy={isLoading}
      onClickCapture={guardSecondClick}
    >
      <RunClock simulation={simulation} top={top} onChoose={choose} />
      {paths.length === 0 && <p class="quiet">There is no state machine in this part or below it.</p>}
      {paths.length > 0 && outlook.inputs.length === 0 && !outlook.timers?.length && (
        <p class="notice">No input can fire from here.</p>
      )}
      {(paths.length > MOST_PARTS || filter.value) && (
        <input
          type="search"
          placeholder="Filter parts"
          aria-label="Filter parts"
          value={filter.value}
          onInput={({ currentTarget }) => {
            filter.value = currentTarget.value;
          }}
        />
      )}
      {matching.slice(0, MOST_PARTS).map((path) => (
        <fieldset key={path} class="machine">
          <legend>
            {path || top.name} <span class="states">{states.get(path)?.join(" · ")}</span>
          </legend>
          {values.has(path) && <RunValues values={values.get(path) ?? []} />}
          {inputs.get(path)?.map((input) => (
            <RunInput key={inputText(input.step)} input={input} onChoose={choose} />
          ))}
          {guards.get(path)?.map((guard) => (
            <GuardSwitch key={guard.name} guard={guard} />
          ))}
        </fieldset>
      ))}
      {matching.length > MOST_PARTS && (
        <p class="quiet">And {counted(matching.length - MOST_PARTS, "more part")}, which the filter finds.</p>
      )}
    </section>
  );
}

/** The parts in the diagram come first, since the list may be cut short. The paths start below `top`. */
function shownFirst(paths: readonly string[], top: Part): string[] {
  const rank = (path: string): number => (`${top.path}.${path}.`.startsWith(`${shown.value?.part.path}.`) ? 0 : 1);
  return paths.toSorted((a, b) => rank(a) - rank(b));
}

function GuardSwitch({ guard }: { guard: Guard }) {
  return (
    <label class="guard">
      <input
        type="checkbox"
        checked={guardHolds(guard)}
        onChange={({ currentTarget }) => setGuard(guard, currentTarget.checked)}
      />
      [{guard.name}]
    </label>
  );
}
