import { setVariable } from "../state/run.ts";
import type { ShownValue } from "../state/run-values.ts";
import { dataText } from "../wording.ts";
import { useFirst } from "./show-more.tsx";
import { ValueControl } from "./value-control.tsx";

/** One part's variables as the run has them. The external ones can be set. */
export function RunValues({ values }: { values: readonly ShownValue[] }) {
  const { first, more } = useFirst(values, 20);
  return (
    <div class="values">
      {first.map(({ key, name, value, before, unit, settable }) =>
        settable ? (
          <ValueControl key={key} name={name} settable={settable} onSet={(to) => setVariable(key, to)} />
        ) : (
          <div key={key} class="value">
            <span>{name}</span>
            <span>
              {before === value ? (
                dataText(value)
              ) : (
                <mark>
                  {dataText(before)} → <strong>{dataText(value)}</strong>
                </mark>
              )}{" "}
              {unit}
            </span>
          </div>
        ),
      )}
      {more}
    </div>
  );
}
