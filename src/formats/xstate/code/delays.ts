import { fixedValueOf, type SlotAt } from "../../ecmascript/by-constants.ts";
import { constant, isComputed, unknown } from "../../ecmascript/meaning.ts";
import { delayOf } from "../../statechart/delays.ts";
import type { Holder } from "./holder.ts";
import { Reading, type Surroundings } from "./reading.ts";
import { Snapshot } from "./snapshot.ts";
import { textOf, UNDEFINED, type Value } from "./values.ts";

export function slotsIn(context: Holder): SlotAt {
  const byName = new Map(context.below().map((holder) => [holder.leaf.names.join("."), holder]));
  return (names) => byName.get(names.join("."));
}

/** A delay is a number, a function that gives one, or the name of either. */
export function resolveDelay(reading: Reading, delay: Value, resolve: (value: Value) => Value): Value {
  return reading.flow.each(delay, (end) => {
    const name = textOf(end);
    if (name === undefined) return resolve(end);
    return resolve(reading.implementation("delays", name) ?? unknown("the delay has no implementation"));
  });
}

export function timeOf(delay: Value): string | undefined {
  return delay.sort === "constant" && typeof delay.value === "number" ? delayOf(delay.value) : undefined;
}

/** The time of a key of `after`, if it is the same in every run. */
export function timeAfter(key: string, around: Surroundings): string | undefined {
  if (!Number.isNaN(Number(key))) return delayOf(Number(key));
  const reading = new Reading(around, ["*"], true);
  const slotAt = slotsIn(around.context);
  const fixed = (value: Value): string | undefined => {
    if (value.sort !== "choice") {
      const isVariable = "expression" in value && isComputed(value);
      return timeOf(isVariable ? constant(fixedValueOf(value.expression, slotAt)) : value);
    }
    const holds = fixedValueOf(value.test, slotAt);
    return holds === undefined ? undefined : fixed(holds ? value.yes : value.no);
  };
  try {
    return fixed(resolveDelay(reading, constant(key), (value) => reading.resolve(value, new Snapshot(), UNDEFINED)));
  } catch (thrown) {
    if (thrown instanceof RangeError) return undefined;
    throw thrown;
  }
}
