import type { Input, Step } from "../api/shapes.ts";
import { fieldValue, setField, withChosenData } from "../state/run.ts";
import { inputText, OUTCOME_TEXTS } from "../wording.ts";
import { ValueControl } from "./value-control.tsx";

/** An input's button, and a control for each field of its data. */
export function RunInput({ input, onChoose }: { input: Input; onChoose(step: Step): void }) {
  const { step, outcome, to, fields = [] } = input;
  const isRefused = outcome === "guard_failed";
  const button = (
    <button
      type="button"
      class="input"
      aria-disabled={isRefused}
      onClick={() => isRefused || onChoose(withChosenData(step))}
    >
      {inputText(step)} <small>{OUTCOME_TEXTS[outcome] ?? `→ ${to.join(", ")}`}</small>
    </button>
  );
  if (fields.length === 0) return button;
  return (
    <fieldset class="with-data" aria-label={`${inputText(step)} and its data`}>
      {button}
      {fields.map((field) => (
        <ValueControl
          key={field.name}
          name={field.name || "data"}
          settable={{ ...field, value: fieldValue(input, field) }}
          onSet={(value) => setField(input, field, value)}
        />
      ))}
    </fieldset>
  );
}
