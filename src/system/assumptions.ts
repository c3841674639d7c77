import * as z from "zod";
import { showBounds } from "../model/values.ts";
import type { Input } from "./inputs.ts";
import { valuesSchema } from "./running/run.ts";
import type { System } from "./system.ts";
import { hasMachine, keyOf, pathUnder } from "./system-part.ts";
import { describeTimer, timersOf } from "./timers.ts";

/** What a system's verdicts rest on. */
export const assumptionsSchema = z.object({
  /** All that can come from outside. */
  inputs: z.array(z.string()),
  /** By variable, the value with which it starts. */
  values: valuesSchema,
  /** The variables that the world sets, each with its bounds. */
  external: z.array(z.string()),
  /** Only where there are any: each timer with its delay, and the events that a rule's `tolerates` counts. */
  timers: z.array(z.string()).optional(),
  faults: z.array(z.string()).optional(),
  notes: z.array(z.string()),
});
export type Assumptions = z.infer<typeof assumptionsSchema>;

const NOTES = [
  "Any input can come between any two steps, and never during one.",
  "Conditions are judged between steps.",
  "An external variable, an input's data and a guard that is only a name can have any value within their bounds.",
  "A step whose code fails, or that never ends, is taken back. Where Python raises, what it has done stays done.",
];

const TIME_NOTES = [
  "Steps take no time, and timers keep it exactly. One with a window can fire at any moment within that.",
  "What falls on one instant can come in any order, unless the model's format fixes it.",
];
const FAULT_NOTE = "A fault can come any number of times, unless a rule says how many it tolerates.";

export function assumptionsOf({ parts, inputs }: System): Assumptions {
  const holders = parts.flatMap(({ variables }) => [...variables.values()]);
  const external = holders.filter(({ variable }) => variable.external);
  const own = holders.filter(({ variable }) => !variable.external && !variable.opaque && !variable.computed);
  const timers = parts.flatMap(timersOf).map((timer) => {
    const { part, state } = timer;
    return `${part.path || part.name}${state ? ` in ${state.name}` : ""}: ${describeTimer(timer)}`;
  });
  const faults = parts.flatMap(({ path, type }) =>
    type.events.flatMap(({ name, fault }) => (fault ? pathUnder(path, name) : [])),
  );
  return {
    inputs: inputs.of(parts.filter(hasMachine)).map(nameOf),
    values: Object.fromEntries(own.map((holder) => [keyOf(holder), holder.variable.initial ?? null])),
    external: external.map((holder) => [keyOf(holder), showBounds(holder.variable)].filter(Boolean).join(": ")),
    ...(timers.length > 0 && { timers }),
    ...(faults.length > 0 && { faults }),
    notes: [...NOTES, ...(timers.length > 0 ? TIME_NOTES : []), ...(faults.length > 0 ? [FAULT_NOTE] : [])],
  };
}

function nameOf({ part, event, port, arrivals }: Input): string {
  return arrivals
    ? `${pathUnder(part.path, port ?? "")} sends ${event}`.trimStart()
    : pathUnder(part.path, event || "(no event)");
}
