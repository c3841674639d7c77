import { computed } from "@preact/signals";
import type { Settable, Simulation, Value } from "../api/shapes.ts";
import { scope, simulation, taken } from "./run.ts";
import { shown } from "./shown.ts";

/** A variable before and after a step. Where code that cannot be read has set it, it has no value. */
export interface ValueChange {
  key: string;
  before?: Value;
  value?: Value;
}

export interface ShownValue extends ValueChange {
  /** Within its part. */
  name: string;
  unit?: string;
  /** Set for an external variable. */
  settable?: Settable;
}

/** Each variable, before and after the step with this index. The start has the index -1, and changes nothing. */
export function valuesAround({ start, steps }: Simulation, index: number): ValueChange[] {
  const at = (step: number) => new Map(Object.entries((steps[step] ?? start).values ?? {}));
  const before = at(index - 1);
  const after = at(index);
  return Array.from(new Map([...before, ...after]).keys(), (key) => ({
    key,
    before: before.get(key),
    value: after.get(key),
  }));
}

/** The variables as the run's last step has left them, by the paths of their parts. Those start below the run's top. */
export const valuesByPart = computed((): Map<string, ShownValue[]> => {
  const answer = simulation.value.value;
  const top = scope.value;
  if (!answer || !top || !shown.value) return new Map();
  const paths = new Set(shown.value.tree.below(top).map(({ path }) => path.slice(top.path.length + 1)));
  /** The names of both parts and variables may have dots. */
  function partOf(key: string): string {
    const above = key.slice(0, Math.max(0, key.lastIndexOf(".")));
    return above === "" || paths.has(above) ? above : partOf(above);
  }
  const { variables = [], units = {} } = answer.outlook;
  // A control that has just been set must not spring back until the answer comes.
  const pending = new Map(simulation.value.isLoading ? Object.entries(taken.value.at(-1)?.set ?? {}) : []);
  const external = new Map(
    variables.map((each) => [each.name, { ...each, value: pending.get(each.name) ?? each.value }]),
  );
  const unitOf = new Map(Object.entries(units));
  const values = valuesAround(answer, answer.steps.length - 1).map((change): ShownValue => {
    const { key } = change;
    const part = partOf(key);
    return {
      ...change,
      name: part ? key.slice(part.length + 1) : key,
      unit: unitOf.get(key),
      settable: external.get(key),
    };
  });
  return Map.groupBy(values, ({ key }) => partOf(key));
});
