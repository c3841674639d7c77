import { z } from "zod";
import { showBounds } from "../model/values.ts";
import type { Input } from "./inputs.ts";
import { valuesSchema } from "./running/run.ts";
import type { System } from "./system.ts";
import { hasMachine, keyOf, pathUnder } from "./system-part.ts";

/** What a system's verdicts rest on. */
export const assumptionsSchema = z.object({
  /** All that can come from outside. */
  inputs: z.array(z.string()),
  /** By variable, the value with which it starts. */
  values: valuesSchema,
  /** The variables that the world sets, each with its bounds. */
  external: z.array(z.string()),
  notes: z.array(z.string()),
});
export type Assumptions = z.infer<typeof assumptionsSchema>;

const NOTES = [
  "Any input can come between any two steps, and never during one.",
  "Conditions are judged between steps.",
  "An external variable, an input's data and a guard that is only a name can have any value within their bounds.",
  "A step whose code fails, or that never ends, is taken back. Where Python raises, what it has done stays done.",
];

export function assumptionsOf({ parts, inputs }: System): Assumptions {
  const holders = parts.flatMap(({ variables }) => [...variables.values()]);
  const external = holders.filter(({ variable }) => variable.external);
  const own = holders.filter(({ variable }) => !variable.external && !variable.opaque && !variable.computed);
  return {
    inputs: inputs.of(parts.filter(hasMachine)).map(nameOf),
    values: Object.fromEntries(own.map((holder) => [keyOf(holder), holder.variable.initial ?? null])),
    external: external.map((holder) => [keyOf(holder), showBounds(holder.variable)].filter(Boolean).join(": ")),
    notes: NOTES,
  };
}

function nameOf({ part, event, port, arrivals }: Input): string {
  return arrivals
    ? `${pathUnder(part.path, port ?? "")} sends ${event}`.trimStart()
    : pathUnder(part.path, event || "(no event)");
}
