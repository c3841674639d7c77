import { shownName } from "../../model/namespace.ts";
import type { Value } from "../../model/values.ts";
import { Unknown } from "../causes.ts";
import { type Holder, keyOf } from "../system-part.ts";
import type { Happening } from "./happening.ts";
import type { Played } from "./played.ts";
import { dataOf, type RunStep } from "./run.ts";
import type { Held } from "./slots.ts";

// What a step has done to the data, as answers show it. A value that is not known is left out.

export function byKey(values: Iterable<readonly [Holder, Held]>): Record<string, Value> {
  return Object.fromEntries(
    [...values].flatMap(([holder, value]) => (value instanceof Unknown ? [] : [[keyOf(holder), value]])),
  );
}

/** The variables that end up with another value than they had. */
export function changesOf({ changes }: Happening): [Holder, Held][] {
  return [...changes].flatMap(([holder, [before, after]]) => (before === after ? [] : [[holder, after]]));
}

export function changedValues(happening: Happening): { values?: Record<string, Value> } {
  const values = byKey(changesOf(happening));
  return Object.keys(values).length > 0 ? { values } : {};
}

export function carriedData({ data: { names, values, input } }: Happening, { given }: Played): Pick<RunStep, "data"> {
  const fields = input ? [...(given?.data ?? [])] : names.map((name, index) => [name, values[index] ?? null] as const);
  return dataOf(fields.flatMap(([name, value]) => (value instanceof Unknown ? [] : [[name, value] as const])));
}

export function effectsOf({ transitions }: Happening): string[] {
  return transitions.filter(({ effects }) => effects.length > 0).flatMap(({ effects }) => effects.map(shownName));
}
