import { useSignal } from "@preact/signals";
import { useId, useLayoutEffect } from "preact/hooks";
import type { Settable, Value } from "../api/shapes.ts";
import { dataText } from "../wording.ts";

interface ControlProps {
  /** What may be set, and its present value. */
  settable: Settable;
  onSet(value: Value): void;
}

/** Sets an external variable, or a field of an event, with the control that suits its bounds. */
export function ValueControl({ name, ...props }: ControlProps & { name: string }) {
  const id = useId();
  const { type, range, values, unit, value } = props.settable;
  const kind = type ?? (range ? "number" : typeof (values?.[0] ?? value));
  const isSwitch = kind === "boolean" && (!values || (values.includes(true) && values.includes(false)));
  const Control = isSwitch ? Switch : values ? Choice : kind === "number" ? NumberField : TextField;
  return (
    <div class="value">
      <label id={`${id}-name`} for={id}>
        {name}
      </label>
      <span>
        <Control {...props} id={id} /> {unit}
      </span>
    </div>
  );
}

type Props = ControlProps & { id: string };

function Switch({ id, settable, onSet }: Props) {
  return (
    <input
      id={id}
      type="checkbox"
      checked={settable.value === true}
      onChange={({ currentTarget }) => onSet(currentTarget.checked)}
    />
  );
}

function Choice({ id, settable: { values = [], value }, onSet }: Props) {
  const choices = values.includes(value) ? values : [value, ...values];
  return (
    <select
      id={id}
      value={choices.indexOf(value)}
      onChange={({ currentTarget }) => onSet(choices[currentTarget.selectedIndex] ?? null)}
    >
      {choices.map((choice, index) => (
        <option key={index} value={index}>
          {dataText(choice)}
        </option>
      ))}
    </select>
  );
}

/** The text in a field. It counts only once it is entered, and no answer of the service may overwrite it before. */
function useTyped(value: Value) {
  const typed = useSignal(String(value ?? ""));
  useLayoutEffect(() => {
    typed.value = String(value ?? "");
  }, [value]);
  function onInput({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    typed.value = currentTarget.value;
  }
  return { value: typed.value, onInput };
}

function NumberField({ id, settable: { range, value }, onSet }: Props) {
  const typed = useTyped(value);
  const [min, max] = range ?? [];
  function enter({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    if (currentTarget.reportValidity()) onSet(currentTarget.valueAsNumber);
  }
  return (
    <>
      {min !== undefined && max !== undefined && (
        <input
          type="range"
          aria-labelledby={`${id}-name`}
          min={min}
          max={max}
          step={stepOf(min, max)}
          {...typed}
          onChange={enter}
        />
      )}
      <input id={id} type="number" required min={min} max={max} step="any" {...typed} onChange={enter} />
    </>
  );
}

/** Whole numbers where the range looks like a count, and else about a hundredth of it. */
function stepOf(min: number, max: number): number {
  const isCount = Number.isInteger(min) && Number.isInteger(max) && max - min !== 1;
  return isCount ? 1 : Number(`1e${Math.floor(Math.log10(max - min)) - 2}`);
}

function TextField({ id, settable, onSet }: Props) {
  const typed = useTyped(settable.value);
  return (
    <input
      id={id}
      autocomplete="off"
      placeholder={settable.value === null ? "not set" : undefined}
      {...typed}
      onChange={({ currentTarget }) => onSet(currentTarget.value)}
    />
  );
}
